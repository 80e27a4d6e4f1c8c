# shellcheck shell=bash
# Finds or installs the tools that ./dev needs. Apart from rustup's downloads and the browsers, they go to $TOOLS.

TOOLS=${REPRISE_TOOLS:-${XDG_CACHE_HOME:-$HOME/.cache}/reprise/tools}
NODE_BIN=$TOOLS/node/node_modules/.bin
VENV=$TOOLS/python
RUST_VERSION=$(sed -n 's/^rust-version = "\(.*\)"/\1/p' Cargo.toml)
NODE_VERSION=$(sed -n 's/.*"node": ">=\([0-9.]*\)".*/\1/p' package.json)
export PATH=$TOOLS/bin:$TOOLS/conda/bin:$PATH TRUNK_SKIP_VERSION_CHECK=true
export REPRISE_AXE=$TOOLS/node/node_modules/axe-core/axe.min.js

print_step() { printf '\033[1m==> %s\033[0m\n' "$*" >&2; }
has_command() { command -v "$1" >/dev/null; }

exit_with_advice() {
  printf '%s\nRun this, then try again:\n\n    %s\n\n' "$1" "$2" >&2
  exit 1
}

install_from_conda() {
  has_command micromamba || return 1
  print_step "Installing $* from conda-forge into $TOOLS"
  local verb=create
  [ -d "$TOOLS/conda/conda-meta" ] && verb=install
  micromamba "$verb" -q -y -p "$TOOLS/conda" --override-channels -c conda-forge "$@" && hash -r
}

install_from_debian() {
  has_command apt-get || return 1
  local root=()
  [ "$(id -u)" = 0 ] || root=(sudo -n)
  print_step "Installing $* with apt-get"
  "${root[@]}" apt-get update -qq && "${root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -qq -y "$@" >/dev/null
}

install_from_crates() {
  print_step "Building $1 from source into $TOOLS"
  cargo install --locked --root "$TOOLS" "$@"
}

# Whether the first version that a command prints is this one or later.
is_at_least() {
  local found
  found=$("$1" --version 2>/dev/null | grep -oE '[0-9]+(\.[0-9]+)+' | sed -n 1p) &&
    printf '%s\n' "$2" "$found" | sort -C -V
}

has_rust() {
  is_at_least rustc "$RUST_VERSION" && [ -d "$(rustc --print target-libdir --target wasm32-unknown-unknown)" ]
}

# An older default toolchain stays the default: the newer one serves this command alone.
install_from_rustup() {
  has_command rustup || return 1
  if is_at_least rustc "$RUST_VERSION"; then
    print_step "Adding the wasm32 target with rustup"
    rustup target add wasm32-unknown-unknown
    return
  fi
  if ! RUSTUP_TOOLCHAIN=$RUST_VERSION RUSTUP_AUTO_INSTALL=0 has_rust; then
    print_step "Installing Rust $RUST_VERSION with rustup"
    rustup toolchain install "$RUST_VERSION" --no-self-update --profile minimal \
      --component clippy,rustfmt --target wasm32-unknown-unknown || return
  fi
  export RUSTUP_TOOLCHAIN=$RUST_VERSION
}

ensure_rust() {
  has_rust && return
  install_from_rustup && has_rust && return
  install_from_conda "rust>=$RUST_VERSION" rust-std-wasm32-unknown-unknown && has_rust && return
  local message="Reprise needs Rust $RUST_VERSION or later, with the wasm32 target."
  has_command rustup && exit_with_advice "$message" "rustup update && rustup target add wasm32-unknown-unknown"
  exit_with_advice "$message" "curl --proto '=https' -sSf https://sh.rustup.rs | sh"
}

ensure_site_tools() {
  ensure_rust
  has_command trunk || install_from_conda trunk || install_from_crates trunk ||
    exit_with_advice "Trunk could not be installed." "cargo install trunk --locked"
  # Without conda, Trunk downloads wasm-opt itself.
  has_command wasm-opt || install_from_conda binaryen || true
  local expected_version
  expected_version=$(sed -n '/^name = "wasm-bindgen"$/{n;s/version = "\(.*\)"/\1/p;}' Cargo.lock)
  [ "$(wasm-bindgen --version 2>/dev/null)" = "wasm-bindgen $expected_version" ] ||
    install_from_crates wasm-bindgen-cli --version "$expected_version" --debug --config profile.dev.debug=false \
      --no-default-features --bin wasm-bindgen --force ||
    exit_with_advice "wasm-bindgen could not be installed." "cargo install wasm-bindgen-cli --version $expected_version"
}

ensure_node_packages() {
  is_at_least node "$NODE_VERSION" || install_from_conda "nodejs>=$NODE_VERSION" ||
    exit_with_advice "The checks need Node.js $NODE_VERSION or later." "nvm install $NODE_VERSION"
  mkdir -p "$TOOLS/node"
  cp package.json "$TOOLS/node"
  [ -d "$NODE_BIN" ] && npm ls --include=dev --prefix "$TOOLS/node" &>/dev/null && return
  print_step "Installing the packages in package.json with npm into $TOOLS"
  npm install --silent --no-audit --no-fund --include=dev --prefix "$TOOLS/node"
}

ensure_browsers() {
  has_command chromedriver || install_from_debian chromium chromium-driver ||
    exit_with_advice "The tests need Chromium and its driver." \
      "$(format_install_command 'chromium chromium-driver' 'brew install --cask google-chrome && npm install --global chromedriver')"
  has_command firefox || has_command firefox-esr || [ -d /Applications/Firefox.app ] || install_from_debian firefox-esr || install_from_conda firefox ||
    exit_with_advice "The tests need Firefox." "$(format_install_command firefox-esr 'brew install --cask firefox')"
  has_command geckodriver || install_from_conda geckodriver || install_from_crates geckodriver ||
    exit_with_advice "The tests need Firefox's driver." "cargo install geckodriver --locked"
  ensure_webkit
  ensure_node_packages
}

# A system without this package skips the WebKit test, which prints the reason.
ensure_webkit() {
  has_command WebKitWebDriver && has_command Xvfb && return
  has_command apt-get || return 0
  install_from_debian webkit2gtk-driver xvfb && return
  apt-cache show webkit2gtk-driver &>/dev/null || return 0
  exit_with_advice "The tests need WebKit's driver and Xvfb." "sudo apt-get install webkit2gtk-driver xvfb"
}

# The command for these Debian packages ($1), or the macOS command ($2). Homebrew's chromedriver cask is disabled.
format_install_command() {
  if has_command brew; then echo "$2"; else echo "sudo apt-get install $1"; fi
}

ensure_python() {
  [ -x "$VENV/bin/mypy" ] && return
  has_command python3 || install_from_conda python || exit_with_advice "This needs Python 3." "sudo apt-get install python3-venv"
  print_step "Installing NumPy, SciPy, pandas, mpmath, ruff and mypy into $TOOLS"
  python3 -m venv "$VENV" || exit_with_advice "Python cannot make a virtual environment." "sudo apt-get install python3-venv"
  "$VENV/bin/pip" install -q numpy scipy pandas mpmath 'ruff==0.17.*' mypy
}

ensure_linters() {
  has_command shellcheck || install_from_conda shellcheck || install_from_debian shellcheck ||
    exit_with_advice "The lints need ShellCheck." "sudo apt-get install shellcheck"
  has_command actionlint || install_from_conda actionlint ||
    exit_with_advice "The lints need actionlint." "go install github.com/rhysd/actionlint/cmd/actionlint@latest"
  ensure_node_packages
  ensure_python
}
