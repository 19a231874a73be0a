FROM python:3.11-slim
RUN apt-get update && apt-get install -y --no-install-recommends make && rm -rf /var/lib/apt/lists/*
RUN useradd --system touchline && install -d -m 700 -o touchline /data
ENV PIP_NO_CACHE_DIR=1

WORKDIR /opt/touchline
COPY Makefile ./
RUN make .venv/.torch
COPY pyproject.toml README.md LICENSE ./
COPY bot bot
COPY inference inference
COPY training training
RUN .venv/bin/pip install -q .

ENV PATH=/opt/touchline/.venv/bin:$PATH TOUCHLINE_HOME=/data
USER touchline
WORKDIR /data
VOLUME /data
# No shell, so that the signal from `docker stop` reaches the bot.
CMD ["touchline", "run"]
