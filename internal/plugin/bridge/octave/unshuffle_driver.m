function unshuffle_driver()
  % Runs a user's estimator for the bridge. octave.go describes the requests.
  % All state is in local variables, where the estimator's "clear all" cannot reach it.
  crash_dumps_octave_core(false);
  sighup_dumps_octave_core(false);
  sigquit_dumps_octave_core(false);
  sigterm_dumps_octave_core(false);
  % A file that is edited during a run must not take over from the one that was hashed.
  ignore_function_time_stamp("all");
  driver = getpid();
  script = struct();
  while true
    [verb, request] = read_message();
    if isempty(verb)
      return
    end
    try
      if strcmp(verb, "greet")
        fields = greet();
      elseif strcmp(verb, "load")
        [script, fields] = load_script(request);
      else
        fields = run_fit(script, request);
      end
    catch problem
      fields = explain(problem);
    end
    % A child that the estimator forked must end here, or it would answer too.
    if getpid() != driver
      kill(getpid(), SIG().KILL);
    end
    fflush(stdout);
    write_message([{encode_field(".serial", request.(".serial"))}, fields, list_uses()]);
  end
end
