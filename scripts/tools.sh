# Installs what the tests and linters need, and puts it on PATH. Other scripts source this from the repository's root.

tools=${XDG_CACHE_HOME:-$HOME/.cache}/emterp-tools
PATH=$tools/bin:$PATH

packages=(
  clang lld llvm wasi-libc libclang-rt-14-dev-wasm32 libc++-14-dev-wasm32 libc++abi-14-dev-wasm32
  clang-14 lld-14 llvm-14 clang-19 lld-19 llvm-19 libclang-rt-19-dev-wasm32
  gcc gdb make cmake autoconf pkg-config git csmith libcsmith-dev duktape-dev ldc chromium firefox-esr qemu-user zip
  libsdl2-dev libsdl2-mixer-dev libsdl2-image-dev libsdl2-ttf-dev libsdl1.2-dev fonts-dejavu-core vorbis-tools lame sox
)
command -v npm >/dev/null || packages+=(nodejs npm)
# Debian's wabt lacks try_table and cannot convert seven of the core tests, its binaryen is too old, and it has neither zig nor golangci-lint.
# zig also brings the sources of libc++.
newer=(wabt binaryen=121 zig=0.15 golangci-lint)
command -v micromamba >/dev/null || packages+=(wabt)

install_packages() {
  local package missing=() available=() as_root=()
  for package in "${packages[@]}"; do
    [[ $(dpkg-query -W -f '${Status}' "$package" 2>/dev/null) == *'ok installed'* ]] || missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  ((EUID == 0)) || as_root=(sudo)
  "${as_root[@]}" apt-get update -qq
  for package in "${missing[@]}"; do
    # Not a pipe to grep -q, which can end first and so fail apt-cache.
    if [[ $(LC_ALL=C apt-cache policy "$package") == *'Candidate: '[0-9]* ]]; then available+=("$package"); fi
  done
  ((${#available[@]})) || return 0
  echo "installing ${available[*]}" >&2
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq "${available[@]}" >/dev/null
}

if command -v apt-get >/dev/null; then install_packages; fi
# Playwright needs Node 20, and Debian 12 has 18.
recent_node() { node -e 'process.exit(+(parseInt(process.versions.node) < 20))' 2>/dev/null; }
linked=(wat2wasm wast2json wasm2wat wasm-validate wasm-opt zig golangci-lint)
if [[ -e $tools/bin/node ]] || ! recent_node; then newer+=(nodejs=22) linked+=(node); fi
if command -v micromamba >/dev/null && [[ $(cat "$tools/installed" 2>/dev/null) != "${newer[*]}" ]]; then
  rm -rf "$tools"
  micromamba create -y -q -p "$tools/conda" -c conda-forge "${newer[@]}" >/dev/null
  mkdir -p "$tools/bin"
  ln -s "${linked[@]/#/$tools/conda/bin/}" "$tools/bin"
  hash -r
  echo "${newer[*]}" >"$tools/installed"
fi
if command -v micromamba >/dev/null && ! command -v temporal >/dev/null; then
  micromamba create -y -q -p "$tools/temporal" -c conda-forge temporalio-cli=1.7 >/dev/null
  ln -sf "$tools/temporal/bin/temporal" "$tools/bin"
fi
if command -v npm >/dev/null && [[ ! node_modules/.package-lock.json -nt package-lock.json ]]; then
  npm ci --silent --no-audit --no-fund
fi

absent=()
for tool in clang clang-14 clang-19 gcc gdb make cmake autoconf pkg-config csmith ldc2 zig chromium firefox-esr wasm-opt qemu-aarch64 temporal; do
  command -v $tool >/dev/null || absent+=($tool)
done
recent_node || absent+=("Node 20 or later")
[[ $(wat2wasm --version 2>/dev/null) > 1.0.38 ]] || absent+=("wabt 1.0.39 or later")
[[ -d /usr/share/duktape ]] || absent+=(duktape-dev)
[[ -d ${EMTERP_SPEC_DIR:-} ]] || absent+=("the WebAssembly 2.0 core tests (set EMTERP_SPEC_DIR to their folder)")
outcome="are skipped"
[[ -z ${CI:-} ]] || outcome="fail in CI"
((${#absent[@]} == 0)) || printf "missing, so its tests $outcome: %s\n" "${absent[@]}" >&2
