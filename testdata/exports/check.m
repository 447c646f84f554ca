% Recomputes steady.json and curve.json from each export in the current folder. .ci/exports runs it.
1;

function check(s, steady, states)
  y = (speye(numel(states)) - s.A) \ s.b;
  assert([s.mse*y + s.mse_constant, s.msd*y + s.msd_constant], [steady.mse, steady.msd], -1e-8);
  assert(issparse(s.A) && isequal(s.states, states) && isequal(size(s.y0), size(s.b)));

  curve = jsondecode(fileread('curve.json'));
  constants = [s.b_first, s.b; s.mse_constant_first, s.mse_constant; s.msd_constant_first, s.msd_constant];
  y = s.y0;
  for k = 1:numel(curve.k)
    c = constants(:, min(k, end));
    assert([s.mse; s.msd]*y + c(end - 1:end), [curve.mse(k); curve.msd(k)], -1e-9);
    y = s.A*y + c(1:end - 2);
  end
end

% Runs a script, and calls each of its functions with the step size and the model's numbers.
function s = from_script(name, step)
  run(name);
  s.states = states;
  for part = {'A', 'b', 'y0', 'mse', 'mse_constant', 'msd', 'msd_constant', 'b_first', 'mse_constant_first', 'msd_constant_first'}
    value = eval(part{1});
    if is_function_handle(value)
      value = value(step{:}, defaults{:});
    end
    s.(part{1}) = value;
  end
end

steady = jsondecode(fileread('steady.json'));
states = jsondecode(fileread('at_beta.json')).states;

check(load('at_beta.mat'), steady, states);
assert(load('at_beta.mat').standing, steady.standing);

s = load('in_beta.mat');
powers = steady.beta .^ (0:numel(s.A) - 1);
A = 0 * s.A{1};
for n = 1:numel(powers)
  A = A + powers(n) * s.A{n};
end
s.A = A;
s.b = s.b * powers.';
s.b_first = sum(s.b_first .* reshape(powers, 1, 1, []), 3);
for part = {'mse', 'mse_constant', 'msd', 'msd_constant', 'mse_constant_first', 'msd_constant_first'}
  s.(part{1}) = powers * s.(part{1});
end
check(s, steady, states);

check(from_script('at_beta.m', {}), steady, states);
check(from_script('in_beta.m', {steady.beta}), steady, states);
