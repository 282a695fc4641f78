#!/usr/bin/env bash
# Runs a one-node Slurm on loopback, with all of its state in the folder given, until it is sent SIGTERM.
# Clients need SLURM_CONF=<folder>/slurm.conf.
set -euo pipefail
export PATH="$PATH:/usr/sbin"
folder=$1
host=$(hostname -s)
user=$(id -un)
free_port() { python3 -c 'import socket; print(socket.create_server(("127.0.0.1", 0)).getsockname()[1])'; }

mkdir -p "$folder"/{state,spool}
mungekey --create --keyfile "$folder/munge.key"
export SLURM_CONF="$folder/slurm.conf"
cat >"$SLURM_CONF" <<CONF
ClusterName=test
SlurmctldHost=$host(127.0.0.1)
SlurmctldPort=$(free_port)
SlurmdPort=$(free_port)
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser=$user
SlurmdUser=$user
AuthInfo=socket=$folder/munge.socket
StateSaveLocation=$folder/state
SlurmdSpoolDir=$folder/spool
SlurmctldPidFile=$folder/slurmctld.pid
SlurmdPidFile=$folder/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU_Memory
SchedulerParameters=batch_sched_delay=0
SlurmdParameters=config_overrides
NodeName=$host NodeAddr=127.0.0.1 CPUs=2 RealMemory=8000
PartitionName=games Nodes=$host Default=YES State=UP
CONF

trap 'kill $(jobs -p); wait' EXIT
munged --foreground --force --key-file "$folder/munge.key" --socket "$folder/munge.socket" \
  --pid-file "$folder/munged.pid" --seed-file "$folder/munge.seed" &
until [[ -S $folder/munge.socket ]]; do sleep 0.05; done
slurmctld -D &
slurmd -D -N "$host" &
wait
