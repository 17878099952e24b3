// gotch's bindings were generated for libtorch 2.1 and name nine calls that have since gone or
// changed. Shiwake uses none of them. libtorch's own headers come first, out of the macros' reach.
#include <ATen/autocast_mode.h>
#include <torch/csrc/autograd/engine.h>
#include <torch/csrc/jit/passes/fixup_trace_scope_blocks.h>
#include <torch/csrc/jit/passes/normalize_ops.h>
#include <torch/csrc/jit/passes/tensorexpr_fuser.h>
#include <torch/csrc/jit/runtime/graph_executor.h>
#include <torch/script.h>
#include <torch/torch.h>
#include <torch/version.h>

// trainer/libtorch reads this from the helper's file, to find a libtorch of the same release.
__attribute__((used, section(".libtorch_version"))) static const char compiled_for[] = TORCH_VERSION;

namespace torch {
template <class Result> Result removed() { throw std::runtime_error("not in this libtorch"); }
using TensorPair = std::tuple<Tensor, Tensor>;
} // namespace torch

#define _cslt_sparse_mm(...) removed<torch::Tensor>()
#define _scaled_mm(...) removed<torch::TensorPair>()
#define _scaled_mm_out(...) removed<torch::TensorPair>()
#define align_as(...) add(torch::removed<torch::Tensor>())
#define align_tensors(...) removed<std::vector<torch::Tensor>>()
#define cholesky(...) removed<torch::Tensor>()
#define cholesky_out(...) removed<torch::Tensor>()
#define qr(...) removed<torch::TensorPair>()
#define qr_out(...) removed<torch::TensorPair>()
