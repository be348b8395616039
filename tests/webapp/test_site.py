"""`twinmark serve`: the real web server, workers, broker and sweeper."""

import os
import signal
import socket
import stat

import httpx
import psutil
import pytest

from tests.servers import is_alive
from tests.services import POSTGRES, REDIS
from tests.site import PASSWORD, Client, Site, wait_for
from tests.webapp.cast import ATIVAN, DROWSY, POST, jsonl


@pytest.fixture(scope="module")
def running(tmp_path_factory):
    with Site(tmp_path_factory.mktemp("site")).serving("--demo") as site:
        site.admin = site.administrator()
        yield site


def test_workers_import_count_adjudicate_and_export(running):
    admin = running.admin
    project = admin.create_project("workers", schema="bear")
    for layer, entities in ("a", [ATIVAN, DROWSY]), ("b", [ATIVAN]):
        admin.add_documents(
            project, [{"id": "t1", "text": POST, "entities": entities}], layer=layer
        )

    wait_for(lambda: admin.get(f"/projects/{project}/agreement")["documents"])
    admin.finish(project, admin.post(f"/projects/{project}/adjudications"))
    job = admin.post(f"/projects/{project}/exports", format="conll")
    admin.finish(project, job)

    conll = admin.request("GET", f"/projects/{project}/exports/{job['id']}").text
    assert "Ativan\tB-treat_drug\nmakes\tO\nme\tO\ndrowsy\tB-medC\n" in conll
    assert "Ativan" not in running.log.read_text()
    assert all(b"Ativan" not in file.read_bytes() for file in running.home.glob("broker*"))


def test_the_server_catches_up_with_what_a_command_imported(running):
    (running.folder / "in.jsonl").write_bytes(
        jsonl({"id": "t", "text": POST, "entities": [ATIVAN]})
    )
    for layer in "ab":
        running.run("import", "by command", "in.jsonl", "--layer", layer)

    projects = {p["name"]: p["id"] for p in running.admin.get("/projects")["projects"]}
    path = f"/projects/{projects['by command']}/agreement"
    assert wait_for(lambda: running.admin.get(path)["modes"]["S1T1"]["micro_f1"]) == 1


def test_each_demo_role_has_something_to_do(running):
    for account in Client(running.url).get("/session")["demo"]:
        visitor = Client(running.url)
        visitor.post("/session/demo", username=account["username"])
        projects = visitor.get("/projects")["projects"]
        assert {project["schema_name"] for project in projects} == {"bear", "n2c2"}
        for project in projects:
            assert project["role"] == account["role"]
            assert "synthetic" in project["description"]
            if account["role"] == "annotator":
                assert visitor.get(f"/projects/{project['id']}/queue")["next"]
            else:
                assert visitor.get(f"/projects/{project['id']}/gold")["open_questions"] > 0


def test_a_dead_worker_is_replaced(running):
    (worker,) = running.processes("twinmark-worker")
    os.kill(worker, signal.SIGKILL)

    project = running.admin.create_project("after the crash")
    assert running.admin.add_documents(project, [{"id": "t1", "text": POST}])


def test_the_sites_files_are_private(running):
    entries = [running.home, *running.home.iterdir()]
    assert running.home / "secret-key" in entries
    assert (running.home / "twinmark.sqlite3").exists() != bool(POSTGRES)
    assert (running.home / "broker.sqlite3").exists() != bool(REDIS)
    assert [path for path in entries if stat.S_IMODE(path.stat().st_mode) & 0o077] == []


def test_the_site_answers_only_under_its_own_names(running):
    reply = httpx.get(f"{running.url}/api/session", headers={"Host": "elsewhere.example"})
    assert reply.status_code == 400
    assert "TWINMARK_URL" in reply.text


def test_a_port_in_use_is_named(site):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        refusal = site.run("serve", "--port", taken.getsockname()[1], check=False)
    assert refusal.returncode == 1
    assert "--port" in refusal.stderr
    assert "Traceback" not in refusal.stderr


def test_a_killed_site_leaves_no_process_and_starts_again_as_it_was(site):
    with site.serving():
        admin = site.administrator()
        children = list(map(psutil.Process, site.processes()))
        site.process.kill()
    assert len(children) >= 3
    wait_for(lambda: not any(map(is_alive, children)))

    with site.serving():
        assert admin.get("/session")["user"]["username"] == "admin"
        assert Client(site.url).post("/session", username="admin", password=PASSWORD)["user"]
        assert "/join/" not in site.log.read_text()
        children = list(map(psutil.Process, site.processes()))
    assert not any(map(is_alive, children))
