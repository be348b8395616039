import { ApiError, ownHeaders, sessionEvents } from "./client";

/** Posts a form. Unlike `fetch`, it can tell how much has been sent. */
export function upload<Data>(
  path: string,
  form: FormData,
  onProgress: (share: number) => void,
): Promise<Data> {
  return new Promise((resolve, reject) => {
    const request = new XMLHttpRequest();
    request.open("POST", path);
    request.responseType = "json";
    for (const [name, value] of Object.entries(ownHeaders())) request.setRequestHeader(name, value);
    request.upload.onprogress = ({ loaded, total }) => onProgress(loaded / total);
    request.onloadend = () => {
      if (request.status === 401) sessionEvents.dispatchEvent(new Event("lost"));
      if (request.status >= 200 && request.status < 300) resolve(request.response as Data);
      else reject(new ApiError(request.status, request.response));
    };
    request.send(form);
  });
}
