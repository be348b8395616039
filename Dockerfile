FROM python:3.11-slim AS build
WORKDIR /source
COPY . .
RUN python -m venv /opt/twinmark \
 && /opt/twinmark/bin/pip install --no-cache-dir --constraint requirements.lock ".[ml]"

FROM python:3.11-slim
RUN useradd --create-home twinmark && install -d -o twinmark -m 700 /data
COPY --from=build /opt/twinmark /opt/twinmark
ENV PATH=/opt/twinmark/bin:$PATH TWINMARK_HOME=/data HF_HOME=/data/huggingface
USER twinmark
ENTRYPOINT ["twinmark"]
