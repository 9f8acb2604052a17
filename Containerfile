FROM docker.io/library/python:3.11-slim-bookworm AS build
RUN python -m venv /opt/tdag
COPY requirements.txt /source/
RUN /opt/tdag/bin/pip install --no-cache-dir --requirement /source/requirements.txt
COPY . /source
RUN /opt/tdag/bin/pip install --no-cache-dir --requirement /source/requirements.txt "/source[oidc]"

FROM docker.io/library/python:3.11-slim-bookworm
# Graphviz comes in a Python package, but takes these libraries and its fonts from the system.
RUN apt-get update \
    && apt-get install --yes --no-install-recommends \
        fontconfig fonts-dejavu-core libexpat1 libglib2.0-0 libx11-6 libxext6 libxrender1 \
    && rm -rf /var/lib/apt/lists/*
RUN useradd --uid 10001 --home-dir /var/lib/tdag tdag && install --directory --owner tdag --mode 0700 /var/lib/tdag
COPY --from=build /opt/tdag /opt/tdag
ENV PATH=/opt/tdag/bin:$PATH TDAG_HOME=/var/lib/tdag
USER 10001
WORKDIR /var/lib/tdag
VOLUME /var/lib/tdag
EXPOSE 8000
CMD ["tdag", "serve", "--host", "0.0.0.0", "--no-demo"]
