function fields = explain(problem)
  % Prints an error's traceback, and encodes its message and places, the innermost first.
  files = {};
  lines = [];
  if !strcmp(problem.identifier, "unshuffle:plain")
    frames = problem.stack;
    ours = [fileparts(fileparts(mfilename("fullpath"))), "/"];
    theirs = !strncmp({frames.file}, ours, numel(ours)) & !cellfun("isempty", {frames.file}) & [frames.line] > 0;
    files = {frames(theirs).file};
    lines = [frames(theirs).line];
  end
  if !isempty(files)
    fprintf(stderr, "Traceback (most recent call last):\n");
  end
  for i = numel(files):-1:1
    fprintf(stderr, "  %s:%d\n", files{i}, lines(i));
  end
  fields = {
    encode_field(".problem", {problem.message}), ...
    encode_field(".frames", files), ...
    encode_field(".lines", lines)
  };
end
