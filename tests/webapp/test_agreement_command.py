from tests.webapp.cast import ATIVAN, DROWSY, POST, jsonl


def test_the_command_splits_and_narrows_by_round(site):
    for layer, id, entity, options in [
        ("ada", "t1", ATIVAN, ["--round", "pilot"]),
        ("ada", "t2", ATIVAN, ["--round", "main"]),
        ("bo", "t1", DROWSY, []),
        ("bo", "t2", ATIVAN, []),
    ]:
        (site.folder / "in.jsonl").write_bytes(
            jsonl({"id": id, "text": POST, "entities": [entity]})
        )
        site.run("import", "p", "in.jsonl", "--layer", layer, *options)

    (split,) = site.json("agreement", "p", "--by", "round")["splits"]
    scores = [(row["value"], row["modes"]["S1T1"]["micro_f1"]) for row in split["slices"]]
    assert scores == [("pilot", 0), ("main", 1)]
    printed = site.run("agreement", "p", "--round", "pilot", "--classes").stdout
    assert "on entities: omissions 1.0000" in printed
    assert "treat_drug" in printed
    refused = site.run("agreement", "p", "--by", "source", check=False)
    assert "no metadata field source. Its fields are round." in refused.stderr
