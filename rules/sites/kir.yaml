version: 1
name: kir
title: The Kennedy Institute of Rheumatology on BMRC
source: '"GPU Resources on BMRC", by KIR Research Computing'
date: 2026-12-25
extends: bmrc

gpu-accounts:
  names: [gpu_kir.prj]
