"""What the tests of CUDA kernels share."""

from proxdsl.runtime.cuda.kernels import Kernel

# Its names are C's keywords, macros and built-ins, the printer's own, or not ASCII. It calls every function.
AWKWARD_MODEL = """
function bumpy(v) {
  small     = sin(v) + cos(v) + tan(arctan(v) / 2) + sinh(tanh(v)) + log1p(exp(-v^2)) + expm1(-v^2)
  value     = sum(log(cosh(tanh(v))) + small / 100 + (1 + v^2)^0.75)
  lipschitz = 4
}
unknown float[NULL, threadIdx]
data    double[NULL, threadIdx], whole, _x, cudaStreamDefault, fabs
param   λ, lamda
observe größe[NULL, threadIdx] = diag(double) @ float + noise(sigma)
minimize misfit(größe) + λ * tv(float) + lamda * bumpy(float - whole) + box(float, _x * fabs, cudaStreamDefault)
"""


def kernels_of(solver_class):
    module = solver_class.generated.programs["step"].__globals__
    return [value for value in module.values() if isinstance(value, Kernel)]
