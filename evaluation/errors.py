class InputError(ValueError):
    """Invalid user input.

    The message is displayed to the sender of the input, so it names the cause and contains neither
    reference text nor a server path.
    """
