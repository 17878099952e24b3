#include "extras.h"

#include <ATen/ATen.h>
#include <cstring>

static at::Tensor &tensor(void *handle) { return *static_cast<at::Tensor *>(handle); }

void seed_all_devices(uint64_t seed) { at::manual_seed(seed); }

char *adam_step(adam_slot *slots, int count, int step, double max_norm, double *gradient_norm) {
  try {
    at::NoGradGuard no_gradients;
    std::vector<at::Tensor> squares;
    for (int i = 0; i < count; i++) {
      at::Tensor gradient = tensor(slots[i].parameter).grad().reshape(-1);
      squares.push_back(gradient.dot(gradient));
    }
    at::Tensor norm = at::stack(squares).sum().sqrt();
    at::Tensor divisor = max_norm > 0 ? (norm / max_norm).clamp_min(1) : at::ones_like(norm);
    at::Tensor steps = at::full_like(norm, step);
    for (int i = 0; i < count; i++) {
      at::Tensor &parameter = tensor(slots[i].parameter);
      at::_fused_adamw_({parameter}, {parameter.grad()}, {tensor(slots[i].mean)}, {tensor(slots[i].variance)}, {},
                        {steps}, slots[i].rate, 0.9, 0.999, 0, 1e-8, false, false, divisor);
      parameter.mutable_grad().reset();
    }
    *gradient_norm = norm.item<double>();
    return nullptr;
  } catch (const std::exception &error) {
    return strdup(error.what());
  }
}
