// Kernels that between them use calls, LDS, constants, atomics, scratch and loops.
constant float weights[5] = {0.06f, 0.24f, 0.4f, 0.24f, 0.06f};
global int counter;
extern float elsewhere(float);
static int lane(void) { return __builtin_amdgcn_workitem_id_x(); }
static int item(void) { return __builtin_amdgcn_workgroup_id_x() * 64 + lane(); }
__attribute__((noinline)) int fib(int n) { return n < 2 ? n : fib(n - 1) + fib(n - 2); }
kernel void saxpy(global float *y, global const float *x, float a, int n) {
  int i = item();
  if (i < n) y[i] += a * x[i];
}
kernel __attribute__((reqd_work_group_size(64, 1, 1)))
void reduce(global float *out, global const float *in) {
  local float tile[64];
  tile[lane()] = in[item()];
  for (int step = 32; step > 0; step /= 2) {
    __builtin_amdgcn_s_barrier();
    if (lane() < step) tile[lane()] += tile[lane() + step];
  }
  if (lane() == 0) { *out = tile[0]; __sync_fetch_and_add(&counter, 1); }
}
kernel void blur(global double *out, global const short *in, int n, ulong d) {
  volatile int history[40];
  double sum = 0;
  for (int i = 0; i < n; i++) { history[i % 40] = in[i]; sum += weights[i % 5] * history[(i * 7) % 40]; }
  out[item() / d] = sum / n;
}
__attribute__((noinline)) float later(float x);
kernel void calls(global int *out, global float *f) { out[item()] = fib(lane()); *f = elsewhere(later(*f)); }
float later(float x) { return __builtin_sqrtf(x) + fib(x); }
