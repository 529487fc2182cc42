#!/usr/bin/env bash
# Builds the Windows zip and tries its program under Wine. Wine is not Windows: it has Windows' paths,
# letter case and file sharing, and no NTFS, virus scanner, console or Excel.
# Needs wine, wine64 and what `scripts/release.sh --windows` needs.
set -euo pipefail
cd "$(dirname "$0")/.."
checkout=$PWD
scratch=$(mktemp -d)
export WINEPREFIX=$scratch/wine WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml=' LC_ALL=C.UTF-8
trap 'wineserver --kill || true; wineserver --wait; rm -rf "$scratch"' EXIT

# Optimising would take several times as long as all the rest.
export CARGO_PROFILE_RELEASE_OPT_LEVEL=0 CARGO_PROFILE_RELEASE_LTO=off
export CARGO_PROFILE_RELEASE_CODEGEN_UNITS=16

start_wine() {
  mkdir "$WINEPREFIX" "$scratch/tmp"
  wineserver --persistent
  wine wineboot --init
  # The tests name their fixtures without a drive, so their folders must be on the checkout's.
  wine reg add 'HKCU\Environment' /f /v TMP /d "Z:$scratch/tmp"
  # Rust takes its random numbers from a library that Windows 10 has and Wine 8 lacks.
  x86_64-w64-mingw32-gcc -shared -x c - -ladvapi32 \
    -o "$WINEPREFIX/drive_c/windows/system32/bcryptprimitives.dll" <<'EOF'
#include <windows.h>
BOOLEAN NTAPI SystemFunction036(PVOID, ULONG);
__declspec(dllexport) BOOL WINAPI ProcessPrng(PBYTE data, SIZE_T size) {
  return SystemFunction036(data, size);
}
EOF
}

on_linux() { cargo run --quiet --locked --manifest-path "$checkout/Cargo.toml" -- "$@"; }
on_windows() { wine "$scratch"/loreport-*/loreport.exe "${@//\//\\}"; }

# Runs a command that must exit with 1, as a diff of two different versions does.
differs() {
  local status=0
  "$@" || status=$?
  [[ $status == 1 ]]
}

# The three users' workflows. The system $1 starts each, and $2 finishes from what $1 stored.
workflows() {
  local first=$1 second=$2
  mkdir "$scratch/Données $first"
  cd "$scratch/Données $first"
  cp -R "$checkout"/fixtures/{chummer,optolith,poi} .

  # Migrating: to another game, and back with the residue.
  "$first" convert chummer/v1/mentors.xml été/effects.txt --to effects
  "$second" convert été/effects.txt été/mentors.xml --to chummer
  cmp été/mentors.xml chummer/v1/mentors.xml
  "$first" convert optolith/v1 patrons.lore.json
  "$second" convert patrons.lore.json patrons
  diff -r patrons optolith/v1

  # Editing in a spreadsheet: a whole folder, a table, and a workbook that is imported twice.
  "$first" convert chummer all.xlsx
  "$second" convert all.xlsx unpacked
  diff -r unpacked chummer
  # A zip's directory names the system that made it, so only its members can be compared.
  python3 -m zipfile --extract all.xlsx all-members
  rm all.xlsx
  "$first" convert chummer/v1/mentors.xml mentors.csv
  sed -i 's/Heron/Héron/' mentors.csv
  "$second" convert mentors.csv été/mentors.xml
  grep -q '<name>Héron</name>' été/mentors.xml
  cp "$checkout/fixtures/layer/edited.xlsx" .
  "$first" convert edited.xlsx unpacked/v1/mentors.xml
  differs cmp -s unpacked/v1/mentors.xml chummer/v1/mentors.xml
  cp chummer/v1/mentors.xml unpacked/v1/mentors.xml
  # Its sidecar says that those edits were imported, and so have been taken back since.
  "$second" convert edited.xlsx unpacked/v1/mentors.xml
  cmp unpacked/v1/mentors.xml chummer/v1/mentors.xml

  # Maintaining: a patch of two folders, a merge and a layer.
  differs "$first" diff poi/v1 poi/v2 --format json -o release.patch.json
  "$second" patch poi/v1 release.patch.json -o poi/v1
  diff -r poi/v1 poi/v2
  "$second" merge chummer/v1/mentors.xml chummer/v1/mentors.xml chummer/v2/mentors.xml -o merged.xml
  cmp merged.xml chummer/v2/mentors.xml
  "$first" layer make chummer/v1/mentors.xml été/mentors.xml -o 'Règles maison'
  "$second" layer apply chummer/v1/mentors.xml 'Règles maison' -o applied/mentors.xml
  grep -q '<name>Héron</name>' applied/mentors.xml
  cd "$checkout"
}

archive=$(scripts/release.sh --windows "$scratch")
python3 -m zipfile --extract "$archive" "$scratch"
start_wine
workflows on_windows on_linux
workflows on_linux on_windows
# Each system has now taken each step, and both must have written the same bytes.
diff -r "$scratch"/Données*

CARGO_TARGET_X86_64_PC_WINDOWS_GNU_RUNNER=wine scripts/windows-cargo.sh test --release --locked \
  --test end_to_end -- platform:: faults:: stored:: lost_work::disk::
echo "works under Wine: ${archive##*/}"
