"""Spark and an S3 server that listen on loopback only, and know no real account."""

import contextlib
import json
import os
import shutil
import socket
import subprocess
import sys
import time

import psutil
import pytest

import python.conftest  # noqa: F401 (It puts the built package on the path.)
from cli.conftest import program, run  # noqa: F401

SPARK_SETTINGS = {
    "spark.driver.host": "127.0.0.1",
    "spark.driver.bindAddress": "127.0.0.1",
    "spark.ui.enabled": "false",
    "spark.ui.showConsoleProgress": "false",
    "spark.executor.memory": "512m",
    # The runs are too short for the optimizing compiler to pay.
    "spark.driver.extraJavaOptions": "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC",
    "spark.executor.extraJavaOptions": "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC",
}


@pytest.fixture(scope="session", autouse=True)
def isolation(tmp_path_factory):
    folder = tmp_path_factory.mktemp("spark")
    (folder / "spark-defaults.conf").write_text("".join(f"{key} {value}\n" for key, value in SPARK_SETTINGS.items()))
    with pytest.MonkeyPatch.context() as patch:
        for name in list(os.environ):
            if name.startswith(("AWS_", "SPARK_", "PYSPARK_", "HADOOP_")) or name.lower().endswith("_proxy"):
                patch.delenv(name)
        for name, value in {
            "SPARK_CONF_DIR": folder,
            "SPARK_LOCAL_DIRS": folder,
            "SPARK_LOCAL_IP": "127.0.0.1",
            "SPARK_LOCAL_HOSTNAME": "127.0.0.1",
            "SPARK_SCALA_VERSION": "2.13",  # local-cluster needs it to start executors.
            "AWS_ACCESS_KEY_ID": "dummy-key",
            "AWS_SECRET_ACCESS_KEY": "dummy-secret",
            "AWS_REGION": "us-east-1",
            "AWS_EC2_METADATA_DISABLED": "true",
            "AWS_CONFIG_FILE": os.devnull,
            "AWS_SHARED_CREDENTIALS_FILE": os.devnull,
        }.items():
            patch.setenv(name, str(value))
        yield


def kill_tree(process):
    with contextlib.suppress(psutil.NoSuchProcess):
        for one in [process, *process.children(recursive=True)]:
            with contextlib.suppress(psutil.NoSuchProcess):
                one.kill()


def wait_for(find, seconds=120):
    deadline = time.monotonic() + seconds
    while not (found := find()):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return found


@pytest.fixture
def start(tmp_path):
    """Starts the job in a scratch folder. Its `finish` checks the exit status, and gives the summary."""
    started = []

    def start(*arguments, launcher=(sys.executable, "-m", "charsift.spark")):
        log = tmp_path / f"job-{len(started)}.log"
        with log.open("w") as messages:
            job = psutil.Popen([*launcher, *arguments], cwd=tmp_path, stdout=subprocess.PIPE, stderr=messages)
        started.append(job)

        def finish(exit=0):
            output, _ = job.communicate(timeout=240)
            job.messages = output.decode() + log.read_text()
            assert job.returncode == exit, job.messages
            return json.loads(output.splitlines()[-1])

        job.finish = finish
        return job

    yield start
    for job in started:
        kill_tree(job)


@pytest.fixture(scope="session")
def s3(isolation, tmp_path_factory):
    """Gives the URI of a key on a SeaweedFS server, with the endpoint and region in it."""
    if not shutil.which("weed"):
        pytest.skip("needs SeaweedFS; run scripts/test-spark")
    from pyarrow import fs

    folder = tmp_path_factory.mktemp("s3")
    credentials = [{"accessKey": "dummy-key", "secretKey": "dummy-secret"}]
    identity = {"name": "test", "credentials": credentials, "actions": ["Admin", "Read", "Write", "List"]}
    (folder / "s3.json").write_text(json.dumps({"identities": [identity]}))
    with contextlib.ExitStack() as sockets:
        ports = {
            f"{service}.port{kind}": sockets.enter_context(socket.create_server(("127.0.0.1", 0))).getsockname()[1]
            for service in ("master", "volume", "filer", "s3")
            for kind in ("", ".grpc")
        }
    flags = {"dir": folder, "ip": "127.0.0.1", "ip.bind": "127.0.0.1", "s3": "true", "s3.config": folder / "s3.json"}
    flags |= {"master.telemetry": "false", "master.peers": "none", "s3.port.iceberg": 0, **ports}
    flags |= {"master.volumeSizeLimitMB": 100, "volume.max": 32, "volume.minFreeSpace": 0}
    flags |= {"filer.localSocket": "filer.sock", "s3.localSocket": "s3.sock"}
    endpoint = f"127.0.0.1:{ports['s3.port']}"

    def listens():
        assert server.poll() is None, (folder / "log").read_text()
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", ports["s3.port"])) == 0

    with (folder / "log").open("w") as log:
        words = ["weed", "server", *(f"-{name}={value}" for name, value in flags.items())]
        server = psutil.Popen(words, cwd=folder, stdout=log, stderr=log)
    try:
        wait_for(listens)

        def uri(key, user=""):
            return f"s3://{user}crawl/{key}?endpoint_override={endpoint}&scheme=http&region=us-east-1"

        system = fs.S3FileSystem(
            endpoint_override=endpoint, scheme="http", region="us-east-1", allow_bucket_creation=True
        )
        system.create_dir("crawl")
        uri.system = system
        yield uri
    finally:
        kill_tree(server)
