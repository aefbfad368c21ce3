FROM python:3.14-slim AS build
WORKDIR /source
RUN python -m venv /opt/emolabel
COPY requirements.txt .
RUN /opt/emolabel/bin/pip install --no-cache-dir -r requirements.txt
COPY . .
RUN /opt/emolabel/bin/pip install --no-cache-dir --no-deps .
# Dependencies bring these for images, code generation and downloads. The backend imports none of them.
RUN /opt/emolabel/bin/pip uninstall --yes opencv-python-headless datamodel-code-generator black hf-xet pip

FROM python:3.14-slim
COPY --from=build /opt/emolabel /opt/emolabel
RUN useradd --uid 10001 --create-home emolabel && install --directory --owner emolabel /data
USER 10001
ENV PATH=/opt/emolabel/bin:$PATH EMOLABEL_DATA_DIR=/data
VOLUME /data
EXPOSE 9090
HEALTHCHECK --interval=30s --timeout=5s --start-period=15s \
    CMD ["python", "-c", "import urllib.request as web; web.urlopen('http://127.0.0.1:9090/health', timeout=4)"]
# Off loopback, it starts only with BASIC_AUTH_USER and BASIC_AUTH_PASS set.
CMD ["emolabel", "serve", "--host", "0.0.0.0"]
