import re
from xml.etree import ElementTree

CHART = "# A\n```chart\nkind: %s\ndata: m.rows\nx: x\ny: y\ncaption: One.\n```"


def test_index_neighbours_feed_and_sitemap(project):
    project.write("pyproject.toml", "[tool.measurepress]\ntitle = 'Blog'\nurl = 'https://example.org/blog'")
    for name, day in (("old", 1), ("deep/mid dle", 2), ("new", 3)):
        project.write(
            f"content/{name}.md", f"---\ntitle: T{day}\nsummary: About {day}.\ndate: 2026-01-0{day}\n---"
        )
    project.write("content/index.md", "Welcome.")
    project.build()
    assert re.search("Blog Welcome. T3 About 3. 3 January 2026 T2 About 2.* T1", project.text("index.html"))
    middle = project.read("site/deep/mid dle.html")
    assert '<a rel="prev" href="../new.html">' in middle and '<a rel="next" href="../old.html">' in middle
    address = "https://example.org/blog/deep/mid%20dle.html"
    assert f'<link rel="canonical" href="{address}">' in middle and "plotly" not in middle
    for name, path in (("feed", "{*}entry/{*}id"), ("sitemap", "{*}url/{*}loc")):
        assert address in [
            each.text for each in ElementTree.fromstring(project.read(f"site/{name}.xml")).findall(path)
        ]
    assert 'href="/blog/index.html"' in project.read("site/404.html")


def test_a_project_overrides_the_theme_file_by_file(project):
    project.write("content/a.md", "---\ndate: 2026-01-01\n---\n# A")
    project.write("templates/partials/byline.html", "{% macro byline(s) %}Mine {{ s.date }}{% endmacro %}")
    project.build()
    assert "A Mine 2026-01-01" in project.text()


def test_stills_are_drawn_shared_replaced_and_never_outdated(project, tmp_path, with_whole_chrome):
    project.script("m", "{'rows': [{'x': 1, 'y': 2}, {'x': 2, 'y': 4}]}")
    project.write("content/a.md", CHART % "line")
    project.build(env=with_whole_chrome)
    stills = project.snapshot("content/.stills")
    pictures = [name for name in stills if name.endswith(".svg")]
    assert len(pictures) == 2 and all(b"prefers-color-scheme" in stills[name] for name in pictures)
    assert all(name in project.read("site/a.html") for name in pictures)

    editor = project.clone(tmp_path / "no-chrome")
    editor.edit("content/a.md", "One.", "Another caption.")
    assert "no still" not in editor.ok().stdout and "<picture>" in editor.read("site/a.html")
    editor.script("m", "{'rows': [{'x': 1, 'y': 3}]}")
    assert "install Chrome or Chromium" in editor.ok().stdout
    assert "<picture>" not in editor.read("site/a.html") and 'class="stand-in"' in editor.read("site/a.html")
    assert not list(editor.root.glob("content/.stills/*.svg"))

    again = project.clone(tmp_path / "again", ".stills")
    again.build(env=with_whole_chrome)
    assert again.snapshot("content/.stills") == stills


def test_a_smaller_plotly_bundle_must_have_the_traces_in_use(project):
    project.script("m", "{'rows': [{'x': 1, 'y': 2}]}")
    project.write("small.js", 'a={moduleType:"trace",name:"scatter"}')
    project.write("pyproject.toml", "[tool.measurepress]\nplotly_bundle = 'small.js'")
    project.write("content/a.md", CHART % "line")
    project.build()
    assert [data for path, data in project.snapshot().items() if "plotly-" in path] == [
        project.read("small.js").encode()
    ]
    project.write("content/a.md", CHART % "bar")
    assert project.fails().startswith("content/a.md:2: this chart needs the trace type 'bar'")


def test_wrong_usage_and_no_project(project):
    assert project.run("biuld").returncode == project.run("--jobs", "0").returncode == 2
    (project.root / "content").rmdir()
    assert "measurepress new" in project.fails()
