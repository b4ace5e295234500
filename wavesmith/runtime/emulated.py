"""The emulator as a device."""

from __future__ import annotations

from dataclasses import dataclass

from wavesmith.errors import DeviceError, EmulatorError, FileError
from wavesmith.runtime.host import HostCall
from wavesmith.runtime.plan import LaunchReport


@dataclass(frozen=True)
class EmulatedGpu:
    """Runs the assembly that a bundle's code objects were made from. Each buffer is bounded on its own."""

    hazards: bool = True
    every: int = 1
    """Only one in this many workgroups is run."""

    def run(self, call: HostCall) -> list[LaunchReport]:
        bundle = call.plan.bundle
        if bundle.manifest.platform != "hip":
            raise DeviceError(f"the emulator runs AMD code only; {bundle.manifest.target} needs a GPU")
        from wavesmith import emulator
        from wavesmith.emulator.faults import StoppedError

        buffers = {**call.memory, **{name: call.scratch[extent] for name, extent in call.plan.scratch.items()}}
        reports = []
        for step in call.plan.steps:
            launch = step.launch
            assembly = bundle.files.get(f"{launch.symbol}.s")
            if assembly is None:
                raise FileError(f"the bundle has no {launch.symbol}.s for the emulator to run")
            values = step.on_host(call.strides, buffers)
            try:
                counts = emulator.run(
                    assembly.decode(),
                    launch.symbol,
                    step.grid,
                    launch.block,
                    values,
                    lds=launch.dynamic_lds_bytes,
                    hazards=self.hazards,
                    every=self.every,
                )
            except StoppedError as error:
                if origin := bundle.source_line and bundle.source_line(launch, error.line):
                    raise EmulatorError(f"{error}\n  compiled from {origin}") from None
                raise
            reports.append(LaunchReport(launch, step.grid, launch.resources, counts))
        return reports
