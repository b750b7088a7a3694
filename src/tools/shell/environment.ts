import type { Run } from "../../core/run.ts";
import type { Environment } from "../../host/host.ts";

const INHERITED = /^(?:PATH|HOME|LANG|LC_\w+|TZ|USER|LOGNAME|TERM|TMPDIR)$/;
const INHERITED_ON_WINDOWS = /^(?:PATH|PATHEXT|SYSTEMROOT|COMSPEC|USERPROFILE|TEMP|TMP)$/i;
const SECRET_NAME = /(?:TOKEN|SECRET|PASSWORD|KEY)$/i;

/** All that a command inherits. A credential that `shell.env` lets in is masked if the command prints it. */
export function commandEnvironment({ host, agent, artifacts, secrets }: Run): Environment {
  const listed = agent.spec.shell.env;
  const isInherited = (name: string): boolean =>
    INHERITED.test(name) || listed.includes(name) || (host.platform === "win32" && INHERITED_ON_WINDOWS.test(name));
  for (const name of listed) if (SECRET_NAME.test(name)) secrets.add(host.env[name]);
  return {
    ...Object.fromEntries(Object.entries(host.env).filter(([name]) => isInherited(name))),
    ...(artifacts && { AXE_ARTIFACT_DIR: artifacts.folder }),
    ...(agent.skill?.folder && { AXE_SKILL_DIR: agent.skill.folder }),
  };
}
