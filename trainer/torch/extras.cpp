#include "extras.h"

#include <ATen/ATen.h>
#include <ATen/Parallel.h>
#include <ATen/autocast_mode.h>
#include <cstring>
#include <map>

static at::Tensor &tensor(void *handle) { return *static_cast<at::Tensor *>(handle); }

void seed_all_devices(uint64_t seed) { at::manual_seed(seed); }

int thread_count(void) { return at::get_num_threads(); }

void set_bfloat16(bool cuda, bool enabled) {
  at::DeviceType device = cuda ? at::kCUDA : at::kCPU;
  at::autocast::set_autocast_dtype(device, at::kBFloat16);
  at::autocast::set_autocast_enabled(device, enabled);
  at::autocast::clear_cache();
}

void forget_gradient(void *parameter) { tensor(parameter).mutable_grad().reset(); }

char *adam_step(adam_slot *slots, int count, int step, double max_norm, double *gradient_norm) {
  struct group { std::vector<at::Tensor> parameters, gradients, means, variances; };
  try {
    at::NoGradGuard no_gradients;
    std::map<double, group> by_rate;
    std::vector<at::Tensor> squares;
    for (int i = 0; i < count; i++) {
      at::Tensor &parameter = tensor(slots[i].parameter);
      at::Tensor flat = parameter.grad().reshape(-1);
      squares.push_back(flat.dot(flat));
      group &g = by_rate[slots[i].rate];
      g.parameters.push_back(parameter);
      g.gradients.push_back(parameter.grad());
      g.means.push_back(tensor(slots[i].mean));
      g.variances.push_back(tensor(slots[i].variance));
    }
    at::Tensor norm = at::stack(squares).sum().sqrt();
    at::Tensor divisor = max_norm > 0 ? (norm / max_norm).clamp_min(1) : at::ones_like(norm);
    for (auto &[rate, g] : by_rate) {
      std::vector<at::Tensor> steps(g.parameters.size(), at::full_like(norm, step));
      at::_fused_adamw_(g.parameters, g.gradients, g.means, g.variances, {}, steps, rate, 0.9, 0.999, 0, 1e-8, false, false, divisor);
    }
    *gradient_norm = norm.item<double>();
    return nullptr;
  } catch (const std::exception &error) {
    return strdup(error.what());
  }
}
