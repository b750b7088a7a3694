export { editFileTool } from "./edit-file.ts";
export { listDirectoryTool } from "./list-directory.ts";
export { readFileTool } from "./read-file.ts";
export { writeFileTool } from "./write-file.ts";
