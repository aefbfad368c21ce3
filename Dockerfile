FROM python:3.14-slim AS build
WORKDIR /source
ENV VIRTUAL_ENV=/opt/emolabel UV_COMPILE_BYTECODE=1 UV_NO_CACHE=1
RUN pip install --no-cache-dir uv && uv venv /opt/emolabel
COPY requirements.txt .
RUN uv pip install -r requirements.txt
COPY . .
RUN uv pip install --no-deps .
# Dependencies bring these for images and code generation. The backend imports none of them.
RUN uv pip uninstall opencv-python-headless datamodel-code-generator black

FROM python:3.14-slim
COPY --from=build /opt/emolabel /opt/emolabel
RUN useradd --uid 10001 --create-home emolabel && install --directory --owner emolabel /data
USER 10001
ENV PATH=/opt/emolabel/bin:$PATH EMOLABEL_DATA_DIR=/data EMOLABEL_CACHE_DIR=/data/cache
VOLUME /data
EXPOSE 9090
HEALTHCHECK --interval=30s --timeout=5s --start-period=15s \
    CMD ["python", "-c", "from urllib.request import *; build_opener(ProxyHandler({})).open('http://127.0.0.1:9090/health')"]
# Off loopback, it starts only with BASIC_AUTH_USER and BASIC_AUTH_PASS set.
CMD ["emolabel", "serve", "--host", "0.0.0.0"]
