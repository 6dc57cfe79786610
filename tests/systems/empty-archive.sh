#!/bin/sh
# Stands in for an archiver. It makes the library that it is asked for, with nothing in it.
for argument; do
  case $argument in
    *.a) : >"${argument#-out:}" ;;
  esac
done
