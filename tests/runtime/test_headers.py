"""What both launchers assume of the drivers, against the vendors' own headers."""

import ctypes
import shutil
import subprocess
from pathlib import Path

import pytest

from tests.runtime.card import HEADERS
from wavesmith import ggml
from wavesmith.runtime import cuda, driver, hip
from wavesmith.tools.export.folder import LAUNCHER

pytestmark = pytest.mark.skipif(not shutil.which("c++"), reason="there is no C++ compiler")

PRELUDE = """
#include <cstddef>
#include <cstdint>
#include <tuple>
#include <type_traits>
template <class R, class... A> std::tuple<R, A...> parts_of(R (*)(A...));
template <class F> using parts = decltype(parts_of((F *)0));
template <int I, class F> using part = std::tuple_element_t<I, parts<F>>;

// What a pointer leads to must have the same size, where both sides say what it is.
template <class T, class = void> constexpr size_t size_of = 0;
template <class T>
constexpr size_t size_of<T, std::enable_if_t<!std::is_void_v<T>, decltype(void(sizeof(T)))>> = sizeof(T);
template <class T> constexpr size_t target = std::is_pointer_v<T> ? size_of<std::remove_pointer_t<T>> : 0;
template <class A, class B> constexpr bool alike =
    sizeof(A) == sizeof(B) && std::is_floating_point_v<A> == std::is_floating_point_v<B> &&
    (!target<A> || !target<B> || target<A> == target<B>);
template <class... A, class... B>
constexpr bool all_alike(std::tuple<A...> *, std::tuple<B...> *) { return (alike<A, B> && ...); }
#define SAME_CALL(result, name, ...) \\
  static_assert(all_alike((parts<decltype(name)> *)0, (std::tuple<result, __VA_ARGS__> *)0), #name);
#define SAME_PLACE(ours, our_field, theirs, field) static_assert(offsetof(ours, our_field) == offsetof(theirs, field));
template <size_t N> struct bytes { char all[N]; };
"""
INCLUDES = {
    "hip": "#define __HIP_PLATFORM_AMD__\n#define __HIP_DISABLE_CPP_FUNCTIONS__\n#include <hip/hip_runtime_api.h>\n",
    "cuda": "#include <cuda.h>\n",
}
PYTHON_FACTS = {
    "hip": {
        "hipErrorNoDevice": driver.NO_DEVICE,
        "HIP_POINTER_ATTRIBUTE_DEVICE_ORDINAL": driver._POINTER_ATTRIBUTE_DEVICE_ORDINAL,
        "hipStreamCaptureModeRelaxed": driver._CAPTURE_MODE_RELAXED,
        "offsetof(hipDeviceProp_tR0600, name)": hip._DeviceProperties.name.offset,
        "offsetof(hipDeviceProp_tR0600, gcnArchName)": hip._DeviceProperties.gcnArchName.offset,
    },
    "cuda": {
        "CUDA_ERROR_NO_DEVICE": driver.NO_DEVICE,
        "CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL": driver._POINTER_ATTRIBUTE_DEVICE_ORDINAL,
        "CU_STREAM_CAPTURE_MODE_RELAXED": driver._CAPTURE_MODE_RELAXED,
        "offsetof(CUlaunchConfig, hStream)": cuda._LaunchConfig.stream.offset,
        "offsetof(CUlaunchConfig, numAttrs)": cuda._LaunchConfig.count.offset,
        "offsetof(CUlaunchAttribute, value)": cuda._LaunchAttribute.value.offset,
    },
}
C_FACTS = {
    "hip": """
        static_assert(+hipErrorNoDevice == WS_ERROR_NO_DEVICE && +hipStreamCaptureModeRelaxed == WS_CAPTURE_RELAXED);
        SAME_PLACE(ws_properties, gcnArchName, hipDeviceProp_tR0600, gcnArchName)
    """,
    "cuda": """
        static_assert(+CUDA_ERROR_NO_DEVICE == WS_ERROR_NO_DEVICE);
        static_assert(+CU_STREAM_CAPTURE_MODE_RELAXED == WS_CAPTURE_RELAXED);
        static_assert(+CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR == WS_CAPABILITY_MAJOR);
        static_assert(+CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR == WS_CAPABILITY_MINOR);
        static_assert(+CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES == WS_MAX_DYNAMIC_SHARED_BYTES);
        static_assert(+CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_STREAM_SERIALIZATION == WS_PROGRAMMATIC_STREAM_SERIALIZATION);
        static_assert(+CU_TENSOR_MAP_DATA_TYPE_UINT32 == WS_MAP_UINT32 && alignof(ws_map) >= alignof(CUtensorMap));
        static_assert(+CU_TENSOR_MAP_SWIZZLE_128B == WS_MAP_SWIZZLE_128);
        static_assert(+CU_TENSOR_MAP_L2_PROMOTION_L2_128B == WS_MAP_PROMOTE_128);
        static_assert(sizeof(ws_attribute) == sizeof(CUlaunchAttribute));
        SAME_PLACE(ws_attribute, value, CUlaunchAttribute, value)
        SAME_PLACE(ws_config, shared_bytes, CUlaunchConfig, sharedMemBytes)
        SAME_PLACE(ws_config, stream, CUlaunchConfig, hStream)
        SAME_PLACE(ws_config, count, CUlaunchConfig, numAttrs)
    """,
}
GGML_FACTS = {
    "hip": {
        "ATTRIBUTE_INTEGRATED": "hipDeviceAttributeIntegrated",
        "COPY_BY_ADDRESS": "hipMemcpyDefault",
        "PINNED_FOR_ALL_DEVICES": "hipHostMallocPortable",
        "STREAM_NON_BLOCKING": "hipStreamNonBlocking",
        "EVENT_WITHOUT_TIMING": "hipEventDisableTiming",
    },
    "cuda": {
        "ATTRIBUTE_INTEGRATED": "CU_DEVICE_ATTRIBUTE_INTEGRATED",
        "PINNED_FOR_ALL_DEVICES": "CU_MEMHOSTALLOC_PORTABLE",
        "STREAM_NON_BLOCKING": "CU_STREAM_NON_BLOCKING",
        "EVENT_WITHOUT_TIMING": "CU_EVENT_DISABLE_TIMING",
    },
}


def complaints(platform, text):
    command = ["c++", "-std=c++17", "-fsyntax-only", "-w", "-isystem", HEADERS[platform], "-x", "c++", "-"]
    return subprocess.run(command, input=PRELUDE + INCLUDES[platform] + text, capture_output=True, text=True).stderr


def spelt(kind):
    if kind in (ctypes.c_void_p, ctypes.c_char_p):
        return "void *"
    if hasattr(kind, "contents"):
        return f"bytes<{ctypes.sizeof(kind._type_)}> *"
    return f"uint{8 * ctypes.sizeof(kind)}_t"


@pytest.mark.parametrize(("platform", "vendor"), [("hip", hip.HipDriver), ("cuda", cuda.CudaDriver)])
def test_calls_constants_and_structures(platform, vendor):
    prototypes = {vendor.common_symbols[name]: kinds for name, kinds in driver._COMMON_PROTOTYPES.items()}
    lines = [f"static_assert({theirs} == {ours});" for theirs, ours in PYTHON_FACTS[platform].items()]
    for name, kinds in (prototypes | vendor.own_prototypes).items():
        result = "const char *" if name == "hipGetErrorString" else "int"
        lines.append(f"SAME_CALL({result}, {name}, {', '.join(map(spelt, kinds))})")
    lines.append((LAUNCHER / f"{platform}_driver.h").read_text().partition('#include "driver.h"')[0])
    lines += [line for line in (LAUNCHER / "driver.h").read_text().split("\n") if line.startswith("enum")]
    assert complaints(platform, "\n".join([*lines, "WS_DRIVER_CALLS(SAME_CALL)", C_FACTS[platform]])) == ""


@pytest.mark.parametrize("platform", GGML_FACTS)
def test_the_calls_of_the_ggml_backend(platform):
    own, shared = ((Path(ggml.__file__).with_name("c") / name).read_text() for name in (f"{platform}.c", "gpu.h"))
    calls = own[own.index("#define WS_MORE") : own.index('#include "wavesmith.h"')]
    # The check needs an argument.
    calls = calls.replace("X(int, hipGetLastError, void)", "")
    enums = [line for line in (own + shared).split("\n") if line.startswith("enum")]
    facts = [f"static_assert(+{theirs} == {ours});" for ours, theirs in GGML_FACTS[platform].items()]
    assert complaints(platform, "\n".join([calls, *enums, "WS_MORE_DRIVER_CALLS(SAME_CALL)", *facts])) == ""


def test_a_wrong_prototype_would_be_caught():
    wrong = "SAME_CALL(int, hipMalloc, void **, int) SAME_CALL(int, hipGetDevicePropertiesR0600, bytes<792> *, int)"
    assert complaints("hip", wrong).count("static assertion failed") == 2
