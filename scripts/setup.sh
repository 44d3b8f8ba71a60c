# shellcheck shell=bash
# The set-up that the scripts share. Each step does nothing when its work is done already.
# None reads standard input or writes standard output, since those belong to the program that runs afterwards.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
target=${CARGO_TARGET_DIR:-$root/target}
[[ $target == /* ]] || target=$PWD/$target

compiler_packages=(build-essential)
window_packages=(pkg-config libwebkit2gtk-4.1-dev libayatana-appindicator3-dev librsvg2-dev libxdo-dev libdbus-1-dev)
test_packages=(git git-lfs procps webkit2gtk-driver xvfb xauth dbus-x11 gnome-keyring openbox wmctrl xdotool
  fonts-noto-cjk xclip dunst python3-gi openssh-client poppler-utils)

say() { echo "$*" >&2; }

fail() {
  say "$*"
  exit 1
}

has() { command -v "$1" >/dev/null; }

is_debian() { has apt-get && has dpkg-query; }

is_installed() { [[ $(dpkg-query --show --showformat '${db:Status-Status} ' "$1" 2>/dev/null) =~ (^| )installed ]]; }

install_packages() {
  local package missing=() sudo=()
  for package in "$@"; do
    is_installed "$package" || missing+=("$package")
  done
  ((${#missing[@]})) || return 0

  local by_hand="As root, run: apt-get update && apt-get install ${missing[*]}"
  if ((EUID != 0)); then
    has sudo || fail "System packages are missing, and there is no sudo to install them with. $by_hand"
    sudo=(sudo)
  fi
  say "Installing system packages: ${missing[*]}"
  local apt=("${sudo[@]}" env DEBIAN_FRONTEND=noninteractive apt-get --quiet --yes --option DPkg::Lock::Timeout=300)
  # One unreachable source fails the update, though the others may hold all that is needed.
  "${apt[@]}" update </dev/null >&2 || true
  "${apt[@]}" install --no-install-recommends "${missing[@]}" </dev/null >&2 ||
    fail "The system packages could not be installed. $by_hand"
}

# Only Debian and its relatives are set up here. Elsewhere the user is told what to install.
lacks() {
  fail "$1 is missing. This script installs packages only with apt. Install what your system has in place of these" \
    "Debian packages, then run it again: ${*:2}"
}

need_rust() {
  has cargo || PATH=$PATH:${CARGO_HOME:-$HOME/.cargo}/bin
  has cargo || fail "Rust is missing. Install 1.95 or later from https://rustup.rs, then run this again."
  if is_debian; then
    install_packages "${compiler_packages[@]}"
  else
    has cc || lacks "A C compiler" "${compiler_packages[@]}"
  fi
}

need_node() {
  local recent='const [major, minor] = process.versions.node.split(".").map(Number);
    process.exit(major > 22 || (major === 22 && minor >= 12) || (major === 20 && minor >= 19) ? 0 : 1)'
  { has npm && has node && node --eval "$recent" </dev/null; } ||
    fail "The window is built with npm and Node.js 20.19, 22.12 or later. Install them from https://nodejs.org," \
      "then run this again. The command line needs neither: scripts/run --help"
}

need_webview() {
  if is_debian; then
    install_packages "${window_packages[@]}"
  elif [[ $(uname) == Linux ]]; then
    pkg-config --exists webkit2gtk-4.1 2>/dev/null || lacks "WebKitGTK 4.1" "${window_packages[@]}"
  fi
}

need_test_tools() {
  if is_debian; then
    install_packages "${test_packages[@]}"
  else
    local tool
    for tool in git git-lfs WebKitWebDriver Xvfb dbus-run-session gnome-keyring-daemon dunst pdftotext; do
      has "$tool" || lacks "$tool" "${test_packages[@]}"
    done
  fi
}

# The tests of pull requests start a real Gitea. They look for it in the same three places.
need_gitea() {
  local prefix=$target/tools/gitea
  if [[ ${WORKCENTER_TEST_GITEA:-} || -x $prefix/bin/gitea ]] || has gitea; then
    return
  fi
  local by_hand="Put the gitea program (https://about.gitea.com) on the PATH, or name it in WORKCENTER_TEST_GITEA."
  has micromamba || fail "Gitea is missing. $by_hand Or install micromamba, and this script will fetch it."
  say "Installing Gitea from conda-forge into $prefix"
  micromamba create --yes --quiet --prefix "$prefix" --override-channels --channel conda-forge gitea </dev/null >&2 ||
    fail "Gitea could not be installed. $by_hand"
}

# The tests of remote Agents start an sshd of their own, on loopback.
need_sshd() {
  if ! PATH=$PATH:/usr/sbin has sshd; then
    is_debian || lacks "OpenSSH's server" openssh-server
    local sudo=()
    ((EUID == 0)) || sudo=(sudo)
    # Without this file Debian would start the server for the whole network.
    say "Creating /etc/ssh/sshd_not_to_be_run, so that installing OpenSSH's server does not start it."
    { "${sudo[@]}" mkdir -p /etc/ssh && "${sudo[@]}" touch /etc/ssh/sshd_not_to_be_run; } </dev/null >&2 ||
      fail "That file could not be created. Install openssh-server yourself, then run this again."
    install_packages openssh-server
  fi
  # Run by root, sshd wants the empty folder that its service would make.
  if ((EUID == 0)) && [[ $(uname) == Linux ]]; then
    mkdir -p /run/sshd
  fi
}

# Takes a folder of this project that has a package-lock.json.
need_modules() {
  local folder=$root/$1
  [[ $folder/node_modules/.package-lock.json -nt $folder/package-lock.json ]] && return
  say "Installing the npm packages of $1/"
  (cd "$folder" && npm ci --no-audit --no-fund --loglevel error) </dev/null >&2
}

# The root package embeds ui/dist, so this comes before any cargo command that covers it.
build_ui() {
  need_node
  need_modules ui
  local built=$root/ui/dist/index.html
  if [[ -f $built ]]; then
    [[ $(cd "$root/ui" && find . -mindepth 1 \( -name node_modules -o -name dist \) -prune -o -newer "$built" -print -quit) ]] ||
      return 0
  fi
  say "Building the window's pages"
  (cd "$root/ui" && npm run --silent build) </dev/null >&2
}

# Takes a package, whose program has the same name.
build_program() {
  [[ -x $target/debug/$1 ]] || say "Building $1. The first build takes several minutes."
  local quiet=--quiet
  [[ -t 2 || ! -x $target/debug/$1 ]] && quiet=
  (cd "$root" && cargo build --locked $quiet --target-dir "$target" --package "$1") </dev/null >&2
}
