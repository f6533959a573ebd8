# One image for the trainer, the gateway and every service. Build it from the repository's root.
FROM python:3.12-slim AS build
RUN python -m venv /opt/motet
WORKDIR /source
COPY . .
ENV PATH=/opt/motet/bin:$PATH PIP_NO_CACHE_DIR=1
# Add `neural` for an image that trains the system of that name. Serving it needs no PyTorch.
ARG EXTRAS=syntax,ja,otel
RUN pip install --constraint constraints.txt ".[$EXTRAS]" \
    && python -m spacy download en_core_web_sm \
    && python -m spacy download zh_core_web_sm

FROM python:3.12-slim
COPY --from=build /opt/motet /opt/motet
RUN useradd --uid 10001 --create-home motet && install -d -o motet /models /cache /hub
USER 10001
ENV PATH=/opt/motet/bin:$PATH \
    MOTET_MODELS=/models \
    MOTET_CACHE_DIR=/cache \
    HF_HOME=/hub \
    MOTET_HOST=0.0.0.0 \
    MOTET_PORT=5000
EXPOSE 5000
# A first start compiles the kernels, unless the trainer has left them in /cache.
HEALTHCHECK --interval=5s --start-period=5m CMD ["python", "-c", \
    "import os, urllib.request as web; web.build_opener(web.ProxyHandler({})).open('http://127.0.0.1:%s/readyz' % os.environ['MOTET_PORT'])"]
ENTRYPOINT ["motet"]
CMD ["serve"]
