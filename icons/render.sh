#!/bin/sh
# Draws the bitmaps from the SVG files. Needs rsvg-convert and ImageMagick.
set -eu
cd "$(dirname "$0")"
for mood in awake asleep alert; do
  rsvg-convert --width 64 "kitten-$mood.svg" --output "tray-$mood.png"
  rsvg-convert --width 44 "template-$mood.svg" --output "template-$mood.png"
done
for size in 32 128 256; do
  rsvg-convert --width "$size" kitten-awake.svg --output "${size}x$size.png"
done
rsvg-convert --width 512 kitten-awake.svg --output icon.png
convert icon.png -define icon:auto-resize=16,24,32,48,64,128,256 icon.ico
