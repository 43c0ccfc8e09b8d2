function [verb, fields] = read_message()
  % Reads one request, or returns no verb at the end. internal/pipe describes the format.
  % The pipe is opened each time, since the estimator may call fclose("all").
  pipe = fopen("/dev/fd/3", "r", "ieee-le");
  verb = "";
  fields = struct();
  for i = 1:sum(fread(pipe, 1, "int32"))
    name = read_text(pipe);
    value = read_value(pipe);
    if isempty(name)
      verb = value;
    else
      fields.(name) = value;
    end
  end
  fclose(pipe);
end

function text = read_text(pipe)
  count = fread(pipe, 1, "int32");
  text = "";
  if count > 0
    text = fread(pipe, [1, count], "char=>char");
  end
end

function value = read_value(pipe)
  TEXT = 0;
  FLAG = 3;
  head = fread(pipe, 2, "int32");
  kind = head(1);
  order = head(2);
  dims = [1, 1];
  for i = 1:order
    dims(i) = fread(pipe, 1, "int32");
  end
  if kind == TEXT && order == 0
    value = read_text(pipe);
  elseif kind == TEXT
    value = cell(1, dims(1));
    for i = 1:dims(1)
      value{i} = read_text(pipe);
    end
  else
    value = reshape(fread(pipe, prod(dims), "double"), dims(2), dims(1)).';
  end
  if kind == FLAG
    value = value != 0;
  end
end
