#!/usr/bin/env bash
# Turns Trunk's output ($1) into a release ($2): a site whose files lie in a directory named for their digest, so
# that two releases can never mix, and the same app as one file.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
site=$1 out=$2
styles=$(sed -n 's|.*rel="css" href="style/\([^"]*\)".*|\1|p' "$root/index.html")
files=$(cd "$site" && printf '%s\n' *.js *.wasm)
core_routes=$(xargs <"$root/src/tools/core_routes.txt")
release=$(cat "$site"/* "$root/web/offline/sw.js" "$0" | openssl dgst -sha256 -r | cut -c1-12)

rm -rf "$out"
mkdir -p "$out/$release"
for file in $files; do cp "$site/$file" "$out/$release/"; done
# Trunk does not minify a copied file, and comments are a third of this one after gzip.
sed -E '/^ *(\/\/|\/\*\*.*\*\/$|\/\*\*$|\* |\*\/$|$)/d' "$site/boot.js" >"$out/$release/boot.js"
for style in $styles; do cat "$site/$style"; done >"$out/$release/style.css"

print_hash() { printf "'sha256-%s'" "$(openssl dgst -sha256 -binary "$out/$release/$1" | openssl base64 -A)"; }
print_inline() { printf '<%s>' "$1" && cat "$out/$release/$2" && printf '</%s>\n' "$1"; }

# The page up to the end of its head, under a policy with these further sources.
print_head() {
  sed -n '1,/<meta charset/p' "$root/index.html"
  printf '<meta http-equiv="Content-Security-Policy" content="%s">\n' \
    "default-src 'none'; base-uri 'none'; form-action 'none'; img-src data:; $1"
  sed -e '1,/<meta charset/d' -e '/<\/head>/,$d' -e '/data-trunk/d' -e '/<script/d' "$root/index.html"
}
print_body_start() { sed -e '/<\/head>/,$!d' -e '/<\/body>/,$d' "$root/index.html"; }

{
  print_head "script-src 'self' 'wasm-unsafe-eval'; style-src 'self'; connect-src 'self'; worker-src 'self' blob:"
  printf '<link rel="stylesheet" href="%s/style.css">\n' "$release"
  printf '<script defer src="%s/app.js"></script>\n' "$release"
  printf '<script defer src="%s/boot.js" data-release data-core-routes="%s"></script>\n' "$release" "$core_routes"
  print_body_start
  printf '</body>\n</html>\n'
} >"$out/index.html"

{
  printf 'const RELEASE = "%s";\nconst FILES = ["style.css"' "$release"
  for file in $files; do printf ', "%s"' "$file"; done
  printf '];\n'
  cat "$root/web/offline/sw.js"
} >"$out/sw.js"

{
  print_head "script-src $(print_hash app.js) $(print_hash boot.js) 'wasm-unsafe-eval'; style-src $(print_hash style.css); worker-src blob:"
  print_inline style style.css
  print_body_start
  for file in app_bg.wasm worker-labelled.js worker-labelled_bg.wasm; do
    printf '<script type="application/gzip" id="%s">%s</script>\n' "$file" "$(gzip -9n <"$site/$file" | openssl base64 -A)"
  done
  print_inline script app.js
  print_inline script boot.js
  printf '</body>\n</html>\n'
} >"$out/reprise.html"
