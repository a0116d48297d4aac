# Sourced by the other scripts. Everything here prints to standard error, so that a script's own output stays clean.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

build_packages=(
  g++ cmake ninja-build
  libhwy-dev libicu-dev libcli11-dev libfmt-dev nlohmann-json3-dev
  pkgconf libcurl4-openssl-dev libboost-dev
  zlib1g-dev libdeflate-dev libzstd-dev liblz4-dev libbrotli-dev
)
test_packages=(
  libgtest-dev librapidcheck-dev python3 python3-pytest python3-dev python3-venv pybind11-dev
  unicode-data bzip2 python3-html5lib libsimde-dev
  chromium chromium-driver python3-selenium
  git openssl python3-jsonschema python3-rfc3987 python3-yaml
  python3-brotli python3-lz4 python3-zstandard python3-psutil
  libxml2-utils sqlite3 ccache zsh fish mandoc strace
)
# What builds for Windows, and runs the result.
windows_packages=(cmake ninja-build python3-venv g++-mingw-w64-x86-64-posix)
wine_packages=(wine wine64)
wasm_packages=(
  cmake ninja-build libhwy-dev libfmt-dev clang-19 lld-19 wasi-libc libc++-19-dev-wasm32 libclang-rt-19-dev-wasm32
)
# What only tests/release needs.
release_packages=(
  googletest
  libpython3.11-testsuite mariadb-server-core mariadb-client postgresql php-cli php-mysql
  apache2-bin apache2-doc libapache2-mod-php8.2 php8.2-mbstring libcgi-pm-perl nginx-light
  default-jre-headless tomcat10-common blosxom tomcat10-examples phpliteadmin
)

# Debian's Python is the one that sees the packages which apt installs.
if command -v apt-get >/dev/null; then python=/usr/bin/python3; else python=python3; fi

# need PACKAGE...: installs those that are missing. Without apt it names them and goes on.
need() {
  if ! command -v apt-get >/dev/null; then
    echo "This needs your system's equivalents of these Debian packages: $*" >&2
    return
  fi
  local missing=() as_root=() package
  for package in "$@"; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] || missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  ((EUID == 0)) || as_root=(sudo)
  echo "Installing missing packages: ${as_root[*]:+sudo }apt-get install ${missing[*]}" >&2
  "${as_root[@]}" apt-get update -qq >&2 </dev/null
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}" \
    >&2 </dev/null
}

# environment FOLDER REQUIREMENTS [OPTION...]: makes a virtual environment, or brings it up to date.
environment() {
  [[ -x $1/bin/pip ]] || "$python" -m venv "${@:3}" "$1" >&2
  cmp -s "$2" "$1/requirements.txt" && return
  "$1/bin/pip" install --quiet --disable-pip-version-check --requirement "$2" >&2
  cp "$2" "$1/requirements.txt"
}

# need_micromamba REASON
need_micromamba() {
  command -v micromamba >/dev/null || { echo "This needs micromamba, to install $1 from conda-forge." >&2 && exit 2; }
}

# node_modules FOLDER: installs the npm packages that FOLDER's lock file pins, unless they are there.
node_modules() {
  if ! command -v npm >/dev/null || (($(node -p 'parseInt(process.versions.node)') < 20)); then
    echo "This needs Node.js 20 or later, with npm." >&2
    return 1
  fi
  cmp -s "$1/package-lock.json" "$1/node_modules/.installed" && return
  (cd "$1" && npm ci --silent --no-audit --no-fund) >&2
  cp "$1/package-lock.json" "$1/node_modules/.installed"
}

# Where ccache is installed, all build folders share their objects, so that packaging after the tests compiles little.
export CCACHE_BASEDIR=$root
# pip's build would call the same compiler by another name, which ccache takes for another compiler.
share_objects() { ! command -v ccache >/dev/null || export CMAKE_CXX_COMPILER_LAUNCHER=ccache CXX=${CXX:-c++}; }

# configure PRESET
configure() {
  share_objects
  [[ -f $root/build/$1/build.ninja ]] || (cd "$root" && cmake --preset "$1" --log-level=WARNING) >&2
}

# build PRESET [TARGET...]: silent when there is nothing to do.
build() {
  configure "$1"
  ninja -C "$root/build/$1" "${@:2}" </dev/null |
    sed -u -E '/^ninja: (Entering|no work)|Re-checking globbed/d' >&2
}
