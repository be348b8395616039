"""Throwaway PostgreSQL and Redis servers. Once killed, each can start again on its port."""

import os
import shutil
import signal
import socket
import subprocess
import tempfile
from contextlib import suppress
from pathlib import Path

import psutil
import psycopg
import redis

from tests.requirements import need_program
from tests.site import wait_for

INSTALL = "apt-get install postgresql redis-server"


def find(name):
    # Debian keeps the server's programs off the PATH.
    debian = sorted(map(str, Path("/usr/lib/postgresql").glob("*/bin")), reverse=True)
    return need_program(name, install=INSTALL, path=os.pathsep.join([*debian, os.environ["PATH"]]))


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def is_alive(process):
    with suppress(psutil.NoSuchProcess):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False


def signal_all(processes, number):
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            process.send_signal(number)


def kill_all(processes):
    signal_all(processes, signal.SIGKILL)
    wait_for(lambda: not any(map(is_alive, processes)))


class _Server:
    user = None
    last_signal = signal.SIGKILL

    def __init__(self):
        self.port = free_port()
        self.folder = Path(tempfile.mkdtemp())

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.process.send_signal(self.last_signal)
        self.process.wait()
        shutil.rmtree(self.folder)

    def start(self):
        log = self.folder / "log"
        with log.open("a") as file:
            self.process = subprocess.Popen(
                self.command, user=self.user, cwd=self.folder, stdout=file, stderr=file
            )

        def is_ready():
            assert self.process.poll() is None, log.read_text()
            with suppress(psycopg.OperationalError, redis.ConnectionError):
                return self.ping()
            return False

        wait_for(is_ready)

    def kill(self):
        # Stopped first, so that it starts no process after they have been listed.
        self.process.send_signal(signal.SIGSTOP)
        leader = psutil.Process(self.process.pid)
        kill_all([leader, *leader.children()])
        self.process.wait()


class Postgres(_Server):
    # PostgreSQL refuses to run as root.
    user = "postgres" if os.geteuid() == 0 else None
    # An immediate shutdown, which frees the shared memory.
    last_signal = signal.SIGQUIT

    def __init__(self, password, *, durable=False):
        initdb, postgres = find("initdb"), find("postgres")
        super().__init__()
        self.url = f"postgres://twinmark:{password}@127.0.0.1:{self.port}"
        self.command = [postgres, "-D", "data", "-h", "127.0.0.1", "-p", str(self.port), "-k", ""]
        self.command += [f"--fsync={durable}", "--synchronous_commit=on"]
        (self.folder / "password").write_text(password)
        if self.user:
            shutil.chown(self.folder, self.user)
        access = ["--username=twinmark", "--pwfile=password", "--auth=scram-sha-256"]
        subprocess.run(
            [initdb, "--pgdata=data", "--encoding=UTF8", "--locale=C", "--no-sync", *access],
            user=self.user,
            cwd=self.folder,
            check=True,
            stdout=subprocess.DEVNULL,
        )

    def leave_no_room(self):
        """Until it is started again, it can write to no file. The real disk is untouched."""
        prlimit = need_program("prlimit", install="apt-get install util-linux")
        leader = psutil.Process(self.process.pid)

        def limit(process):
            # As its owner, which needs no privilege.
            command = [prlimit, "--fsize=0", f"--pid={process.pid}"]
            done = subprocess.run(command, user=self.user, capture_output=True, text=True)
            assert done.returncode == 0 or not is_alive(process), done.stderr

        # First, so that the processes which it starts from now on inherit the limit.
        limit(leader)
        for child in leader.children():
            limit(child)

    def ping(self):
        with psycopg.connect(f"{self.url}/postgres"):
            return True


class Redis(_Server):
    """It keeps nothing on disk, so a kill loses every message."""

    def __init__(self, password):
        program = find("redis-server")
        super().__init__()
        self.url = f"redis://:{password}@127.0.0.1:{self.port}"
        self.command = [program, "--bind", "127.0.0.1", "--port", str(self.port), "--save", ""]
        self.command += ["--requirepass", password, "--databases", "1024"]

    def ping(self):
        with redis.from_url(self.url) as client:
            return client.ping()
