FROM python:3.12-slim
COPY . /source
RUN pip install --no-cache-dir --constraint /source/constraints.txt '/source[workers]' \
    && useradd --system --create-home --home-dir /data nightsift
USER nightsift
ENV NIGHTSIFT_HOME=/data/nightsift HF_HOME=/data/models
VOLUME /data
EXPOSE 8470
HEALTHCHECK CMD ["python", "-c", "import urllib.request as r; r.urlopen('http://127.0.0.1:8470/healthz')"]
ENTRYPOINT ["nightsift"]
CMD ["serve", "--host", "0.0.0.0"]
