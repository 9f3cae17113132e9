# constraints.txt holds the versions that the tests pass with on this Python.
FROM python:3.11-slim-bookworm

# A PDF in Chinese needs the font.
RUN apt-get update \
    && apt-get install --yes --no-install-recommends fonts-noto-cjk \
    && rm -rf /var/lib/apt/lists/*

# For a mirror: --build-arg PIP_INDEX_URL=...
ARG PIP_INDEX_URL
COPY . /source
RUN python -m pip install --no-cache-dir --constraint /source/constraints.txt /source

RUN useradd --create-home --uid 10001 examsmith \
    && install --directory --owner examsmith --group examsmith --mode 700 /data
USER 10001
WORKDIR /home/examsmith
ENV EXAMSMITH_HOME=/data EXAMSMITH_MODELS=/data/models
VOLUME /data

EXPOSE 8000
# Not urllib, which would ask a proxy if one is set.
HEALTHCHECK --interval=30s --timeout=10s --start-period=60s CMD ["python", "-c", \
    "import http.client, sys; c = http.client.HTTPConnection('127.0.0.1', 8000); c.request('GET', '/health'); sys.exit(c.getresponse().status != 200)"]

ENTRYPOINT ["examsmith"]
CMD ["serve", "--host", "0.0.0.0", "--port", "8000", "--no-browser"]
