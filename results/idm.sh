#!/usr/bin/env bash
# Train weights for the FR3, and print the tables of real videos in accuracy.md. Run it again to resume.
# Those tables, and the start of idm_franka.py, are from it at commit 3a75079, whose renders and augmentation differ.
#
#   results/idm.sh VIDEOS CLONE WORK
set -euo pipefail
videos=$1 clone=$2 work=$3
real=("$videos" "$clone/GT" --suite robowm-robot --assets "$clone")
both=(--weights "$work/stage1.safetensors" --renders "$work/renders")
lag=(--lag 0.15) # as `adapt` estimates it; one value for all, so that the rows compare
# Three times stage 2's examples, since these networks start from nothing.
scratch=(--from-scratch small --arm-examples 7200 --hand-examples 19200 --finger-examples 38400)

wmbench idm render --suite robowm-robot --out "$work/renders"
wmbench idm pretrain "$work/renders" --size small --out "$work/stage1.safetensors"
wmbench idm eval "${real[@]}" "${lag[@]}" --every-frame --weights "$work/stage1.safetensors"

# Each fold leaves out one cube and one cup.
for fold in 03 14 25; do
  cube=discard_trash/episode_00000${fold:0:1} cup=discard_trash/episode_00000${fold:1}
  out=(--hold-out "$cube" --hold-out "$cup" --out)
  wmbench idm adapt "${real[@]}" "${both[@]}" "${out[@]}" "$work/both$fold.safetensors"
  wmbench idm adapt "${real[@]}" "${lag[@]}" "${scratch[@]}" "${out[@]}" "$work/real$fold.safetensors"
  for model in both real; do
    wmbench idm eval "${real[@]}" "${lag[@]}" --only "$cube" --only "$cup" --every-frame --weights "$work/$model$fold.safetensors"
  done
done

wmbench idm adapt "${real[@]}" "${both[@]}" --out "$work/fr3.safetensors"
wmbench idm eval "${real[@]}" "${lag[@]}" --weights "$work/fr3.safetensors"
