FROM python:3.14-slim-bookworm

RUN apt-get update \
    && apt-get install --yes --no-install-recommends \
        apertium apertium-lex-tools cg3 apertium-spa-cat apertium-es-pt apertium-eu-es \
    && rm -rf /var/lib/apt/lists/*
RUN pip install --no-cache-dir uv \
    && useradd --create-home --uid 1000 podium \
    && install -d -o podium -g podium /data /cache
WORKDIR /app
ENV UV_COMPILE_BYTECODE=1 UV_NO_CACHE=1

# Dependencies first, so that a change of code reuses this layer.
COPY pyproject.toml uv.lock ./
RUN uv sync --frozen --no-dev --all-extras --no-install-project
COPY . .
RUN uv sync --frozen --no-dev --all-extras --no-editable

ENV PATH=/app/.venv/bin:$PATH PODIUM_DATA=/data NUMBA_CACHE_DIR=/cache
USER podium
WORKDIR /data
EXPOSE 8000
CMD ["podium", "serve", "--host", "0.0.0.0"]
