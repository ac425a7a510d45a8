"""Small Apertium dictionaries, written as in lttoolbox's streams and run through its programs."""

import re
import subprocess

from reading import saved


def side(text):
    lemma, start, tags = text.partition("<")
    head, mark, group = lemma.replace(" ", "<b/>").partition("#")
    return head + (f"<g>{group}</g>" if mark else "") + re.sub(r"<(\w+)>", r'<s n="\1"/>', start + tags)


def dictionary(path, *entries):
    """Write entries such as `cat<n> : gato<n>`. `>` in place of the colon means LR, and `<` RL."""
    lines = []
    for entry in entries:
        if not entry.startswith("<"):
            left, mark, right = re.split(r" ([:<>]) ", entry)
            way = {":": "", ">": ' r="LR"', "<": ' r="RL"'}[mark]
            entry = f"<e{way}><p><l>{side(left)}</l><r>{side(right)}</r></p></e>"
        lines.append(f"    {entry}\n")
    tags = sorted(set(re.findall(r'<s n="(\w+)"', "".join(lines))))
    sdefs = "".join(f'    <sdef n="{tag}"/>\n' for tag in tags)
    return saved(
        path,
        f"<dictionary>\n  <alphabet/>\n  <sdefs>\n{sdefs}  </sdefs>\n"
        f'  <section id="main" type="standard">\n{"".join(lines)}  </section>\n</dictionary>\n',
    )


def run(*command, text=""):
    done = subprocess.run(command, input=text, text=True, capture_output=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def compiled(path, way="lr", output=None):
    output = output or path.with_suffix(f".{way}.bin")
    output.parent.mkdir(exist_ok=True)
    run("lt-comp", way, path, output)
    return output


def translate(path, way, *analyses, validate=True):
    """Return what `lt-proc -b` gives for each analysis, once the dictionary has passed validation."""
    if validate:
        run("apertium-validate-dictionary", path)
    output = run("lt-proc", "-b", compiled(path, way), text="".join(f"^{own}$\n" for own in analyses))
    found = (line.strip("^$").partition("/")[2] for line in output.splitlines())
    return ["" if own.startswith("@") else own for own in found]
