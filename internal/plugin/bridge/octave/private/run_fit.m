function fields = run_fit(script, request)
  % Calls the estimator, and encodes its answer.
  values = script.defaults;
  request.seed = request.(".seed");
  for i = find(isfield(request, script.arguments))
    values{i} = request.(script.arguments{i});
  end
  seed_generators(request.seed);
  [answer, seconds] = call_in_folder(script, request.(".x"), request.(".y"), values);
  fields = [encode_answer(answer), {encode_field(".seconds", seconds)}];
end

function [answer, seconds] = call_in_folder(script, X, Y, values)
  estimator = script.function;
  move_to(script.folder);
  unwind_protect
    start = builtin("tic");
    answer = estimator(X, Y, values{:});
    seconds = builtin("toc", start);
  unwind_protect_cleanup
    move_to(script.resting_folder);
  end_unwind_protect
end

function fields = encode_answer(answer)
  if !isstruct(answer)
    error("unshuffle:plain", "the function returned a %s; return a struct with permutation, coefficients or both", ...
          class(answer));
  end
  if !isscalar(answer)
    error("unshuffle:plain", "the function returned %d structs, not one; in struct(...), write a list as {{...}}", ...
          numel(answer));
  end
  fields = {};
  for [value, name] = answer
    % An empty value is Octave's way to say none.
    if any(strcmp(name, {"extras", "trace"})) && isstruct(value) && isscalar(value)
      for [part, key] = value
        fields{end + 1} = encode_field([name, ".", key], part);
      end
    elseif !isempty(value)
      fields{end + 1} = encode_field(name, value);
    end
  end
end
