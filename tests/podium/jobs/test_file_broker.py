from concurrent.futures import ThreadPoolExecutor

from kombu import Connection

from podium.jobs.file_broker import Transport


def test_no_message_is_lost_or_duplicated_while_senders_and_a_reader_race(tmp_path):
    directories = dict.fromkeys(
        ("data_folder_in", "data_folder_out", "control_folder"), str(tmp_path)
    )

    def open_queue():
        options = directories | {"polling_interval": 0.001}
        return Connection(transport=Transport, transport_options=options).SimpleQueue("q", True)

    def send_messages(start):
        sender = open_queue()
        for number in range(start, start + 100):
            sender.put(number)

    (tmp_path / "q").mkdir()
    for truncated_path in ("q/message", "q.exchange"):
        (tmp_path / truncated_path).touch()
    with ThreadPoolExecutor() as pool:
        pool.map(send_messages, (0, 100, 200))
        reader = open_queue()
        received = [reader.get(timeout=30).payload for _ in range(300)]
    assert sorted(received) == list(range(300))
