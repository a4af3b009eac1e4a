#!/bin/bash
#SBATCH --nodes=2
#SBATCH --ntasks-per-node=4
#SBATCH --gpus-per-node=4
#SBATCH --cpus-per-task=4
#SBATCH --time=24:00:00
#SBATCH --signal=TERM@300

# One task for each GPU. Five minutes before the time is up, the ranks save a checkpoint and stop;
# submitting this file again goes on from there, on any number of GPUs.
srun --kill-on-bad-exit inquit train configs/paper-mt5-base.json --resume
