"""Twinmark as pip installs it, without the `ml` extra, run from another folder.

These download packages, so `make test-installs` runs them apart from the other tests.
"""

import os
import re
import subprocess
import sys

import httpx
import pytest

from tests.requirements import ROOT
from tests.site import Client, Site


def run(*command, **options):
    subprocess.run(list(map(str, command)), check=True, **options)


def wheel(folder):
    """By way of a source archive, which must carry all that a wheel needs."""
    run(sys.executable, "-m", "build", "--no-isolation", "--outdir", folder / "dist", ROOT)
    (built,) = (folder / "dist").glob("*.whl")
    return built


def git_url(folder):
    return f"git+{ROOT.as_uri()}"


@pytest.mark.parametrize("source", [wheel, git_url])
def test_an_installed_copy_serves_its_pages_and_does_the_main_job(source, tmp_path):
    venv, elsewhere = tmp_path / "venv", tmp_path / "elsewhere"
    run(sys.executable, "-m", "venv", "--without-pip", venv)
    pip = [sys.executable, "-m", "pip", "--python", venv / "bin" / "python", "install", "--quiet"]
    run(*pip, "--no-compile", "--constraint", ROOT / "requirements.lock", source(tmp_path))
    # A user's own folder of this name must not hide the package.
    (elsewhere / "ml").mkdir(parents=True)
    (elsewhere / "ml" / "__init__.py").write_text("raise SystemExit('the wrong ml')")
    site = Site(elsewhere, [os.fspath(venv / "bin" / "twinmark")])
    site.env.pop("TWINMARK_BUNDLE", None)

    with site.serving("--demo"):
        assets = re.findall(r'"(/static/[^"]+\.(?:js|css))"', httpx.get(site.url).text)
        assert assets
        assert {httpx.get(site.url + asset).status_code for asset in assets} == {200}

        manager = Client(site.url)
        manager.post("/session/demo", username="demo-manager")
        project = manager.get("/projects")["projects"][0]["id"]
        merged = manager.finish(project, manager.post(f"/projects/{project}/adjudications"))
        job = manager.post(f"/projects/{project}/exports", format="conll")
        assert manager.finish(project, job)["documents"] == merged["documents"] > 0
        assert "pip install" in manager.get(f"/projects/{project}/models")["install_command"]

    refusal = site.run("train", "Demo posts", "tagger", check=False)
    assert refusal.returncode == 1
    assert "pip install" in refusal.stderr
