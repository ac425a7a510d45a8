import stat

import pytest

from tiad_rdf.files.outputs import write_whole


@pytest.mark.parametrize("mode", [0o600, 0o664])
def test_an_output_has_its_files_permissions_from_its_first_byte(tmp_path, mode):
    path = tmp_path / "words.csv"
    path.write_bytes(b"old")
    path.chmod(mode)
    with write_whole(path) as file:
        assert {stat.S_IMODE(found.stat().st_mode) for found in tmp_path.iterdir()} == {mode}
        file.write(b"new")
    assert (path.read_bytes(), stat.S_IMODE(path.stat().st_mode)) == (b"new", mode)
