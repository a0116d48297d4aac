import charsift


def test_has_the_version_of_the_command(run):
    assert run("--version").stdout.decode().split()[1] == charsift.__version__
