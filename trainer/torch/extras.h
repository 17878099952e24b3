// The calls that gotch has no wrapper for.
#include <stdbool.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

void seed_all_devices(uint64_t seed);
int thread_count(void);
void set_bfloat16(bool cuda, bool enabled);
void forget_gradient(void *parameter);

// The pointers are gotch's tensor handles.
typedef struct {
  void *parameter, *mean, *variance;
  double rate;
} adam_slot;

// Returns NULL, or an error message that the caller frees.
char *adam_step(adam_slot *slots, int count, int step, double max_norm, double *gradient_norm);

#ifdef __cplusplus
}
#endif
