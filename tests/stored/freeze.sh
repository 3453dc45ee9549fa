#!/usr/bin/env bash
# freeze.sh DH FOLDER: has the program DH write every sample that is made from FOLDER's sources.
# Run it for a new folder, and never for one that has been released.
set -euo pipefail
dh=$(realpath "$1")
cd "$2"
DH_HOME=$(mktemp -d)
export DH_HOME
trap 'rm -rf "$DH_HOME"' EXIT
rm -rf home server recovery harbour.pallet harbour/maps/*.dh-{lightmap,lightprobes,reflcook}
mkdir home server

"$dh" bake harbour/maps/main.dh-map --device cpu --lightmap --probes --reflections
"$dh" build harbour --out harbour.pallet
"$dh" run harbour/maps/main.dh-map questions.txt >answers.txt

# A built-in map, so that no path of this machine is stored.
"$dh" run core:maps/flat-map <<'END'
scene.disable sun
scene.set floor dh.renderer enabled false
scene.delete spawn
scene.save
editor
set client.fov 75
set client.ui.theme light
set client.editor.hoverNames true
set client.editor.hoverColor [10,20,30,255]
set client.editor.layout h[0.3:inspector,0.7:v[0.75:gameView,0.25:console]]
set client.editor.favoriteMaps "[{\"name\":\"core:flat-map\",\"address\":\"core:maps/flat-map.dh-map\"}]"
unbind editor.build
bind ctrl+alt+b editor.build
camera.look 1 2 3 1 2 -5
camera.storeBookmark3
editor.console
input.text echo remembered
input.key enter
END
cp -r "$DH_HOME"/{preferences.json,console-history.txt,deltas} home

"$dh" serve served/core/maps/pier.dh-map >server/invites.json <<'END'
scene.transform crate 1 2 3
scene.rename crate "Caisse à thé"
scene.delete barrel
scene.insert crate {"$type":"object","id":"lamp","components":[{"$type":"dh.light","intensity":40}]}
map.set lighting.sky.intensity 2
quit
END
cp -r "$DH_HOME"/servers/*/{identity,room,pieces} server
chmod -R a+r server

# An editor that is killed with two built-in tabs open. The pier is there only to fill the journal.
rm -rf "$DH_HOME"/{deltas,preferences.json}
cp -r served/core "$DH_HOME/pier"
sed -i 's/"core"/"pier"/' "$DH_HOME/pier/pallet.dh"
# Out of its checkout, dh names what is built in by barcode and not by path.
cp "$dh" "$DH_HOME/dh"
coproc editor { exec "$DH_HOME/dh" run "$DH_HOME/pier/maps/pier.dh-map" --ask; }
cat >&"${editor[1]}" <<'END'
editor
scene.delete barrel
editor.save
editor.build
editor.open core:maps/flat-map
scene.transform floor 1 2 3 0 45 0
scene.rename floor "Quai d'été"
scene.set floor dh.renderer enabled false
scene.disable sun
scene.delete spawn
scene.insert floor {"$type":"object","id":"lamp","components":[{"$type":"dh.light","intensity":40}]}
map.set lighting.sky.intensity 2
camera.look 1 2 3 1 2 -5
tab.open core:objects/physicsCube.dh-obj
camera.look 4 5 6 0 0 0
wait 3.1
echo written
END
grep -qm1 written <&"${editor[0]}"
kill -9 "$editor_PID"
wait || true
find "$DH_HOME/recovery" \( -name '*.lock' -o -empty \) -delete
cp -r "$DH_HOME/recovery" recovery
mv recovery/session-*.json recovery/session-1-a.json
# No console line makes dh panic, so these two members are put in as a panic writes them.
sed -i -e 's/"running"/"panicked"/' \
    -e 's|"panic": null|"panic": { "place": "editor/src/editor.rs:1", "message": "a sample" }|' recovery/session-1-a.json
chmod -R a+r recovery
