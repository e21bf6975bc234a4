# From the repository's root: docker build -f deploy/Dockerfile -t citystories .
FROM python:3.12-slim-bookworm
# Backups need a pg_dump that is no older than the server: this is 15, as in compose.yaml.
RUN apt-get update && apt-get install -y --no-install-recommends postgresql-client \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --system --create-home --home-dir /data citystories \
    && install -d -m 700 -o citystories /backups
COPY requirements.txt /source/
RUN pip install --no-cache-dir -r /source/requirements.txt
COPY . /source
RUN pip install --no-cache-dir --no-deps /source
USER citystories
WORKDIR /data
ENV CITYSTORIES_HOME=/data CITYSTORIES_BACKUPS=/backups CITYSTORIES_LOG_FORMAT=json
VOLUME /data /backups
EXPOSE 8000
HEALTHCHECK --start-period=5m CMD ["python", "-c", "import urllib.request as u; u.urlopen('http://127.0.0.1:8000/readyz', timeout=10)"]
ENTRYPOINT ["citystories"]
CMD ["serve", "--host", "0.0.0.0"]
