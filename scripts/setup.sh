# Sourced by ./run and ./run-tests: makes .venv if it is missing or out of date, and activates it.
# $1 names the extras to install, such as "test".

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
venv=$root/.venv
extras=${1:-}
stamp=$venv/installed-${extras:-base}
wanted="$root $(cksum <"$root/pyproject.toml")"

is_usable() {
    "$1" -c 'import sys; sys.exit(not (3, 11) <= sys.version_info < (3, 14))' 2>/dev/null
}

find_python() {
    local name
    for name in ${PYTHON:-} python3.13 python3.12 python3.11 python3 python; do
        if is_usable "$name"; then
            echo "$name"
            return
        fi
    done
    echo "error: typetoken needs Python 3.11, 3.12 or 3.13. Install one, or name it in PYTHON." >&2
    return 1
}

if [[ $(cat "$stamp" 2>/dev/null) != "$wanted" ]]; then
    echo "Installing typetoken into $venv, with Snakemake, PyTorch, gensim and other libraries." >&2
    echo "This happens once. It takes some minutes, and several GB if PyTorch comes with CUDA." >&2
    if [[ $(uname -sm) == "Darwin x86_64" ]]; then
        echo "error: typetoken needs torch 2.6, which is not built for Macs with Intel processors." >&2
        exit 1
    fi
    # One in which no installation has ever finished may have the wrong Python.
    if [[ ! -e $venv/installed-base ]] || ! is_usable "$venv/bin/python"; then
        python=$(find_python) || exit 1
        "$python" -m venv --clear "$venv" || {
            echo "error: Python cannot make a virtual environment. On Debian, install python3-venv." >&2
            exit 1
        }
    fi
    "$venv/bin/python" -m pip install --editable "$root${extras:+[$extras]}" >&2 || {
        echo "error: pip could not install the libraries; its message is above. Run again to go on." >&2
        exit 1
    }
    echo "$wanted" | tee "$stamp" >"$venv/installed-base"
fi
export PATH=$venv/bin:$PATH
