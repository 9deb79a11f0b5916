import { once } from 'node:events';
import { createServer } from 'node:http';
import { onTestFinished } from 'vitest';
import { DEFAULT_MODEL } from '../../src/model/prices.ts';
import { API_KEY } from '../support/model-server.ts';

/** A loopback server with the API's list of models. Its errors repeat the key, as a careless gateway's would. */
export async function modelsServer({ status = 200, models = [DEFAULT_MODEL] } = {}) {
  const requests = [];
  const server = createServer(({ method, url, headers }, response) => {
    requests.push(`${method} ${url.split('?')[0]}`);
    const code = headers.authorization === `Bearer ${API_KEY}` ? status : 401;
    const list = { data: models.map((id) => ({ type: 'model', id })), has_more: false };
    const refusal = { type: 'error', error: { type: 'api_error', message: `Refused ${headers.authorization}` } };
    response.writeHead(code, { 'content-type': 'application/json', 'retry-after-ms': '1' });
    response.end(JSON.stringify(code === 200 ? list : refusal));
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  const url = `http://127.0.0.1:${server.address().port}`;
  return { requests, url, env: { ANTHROPIC_API_KEY: API_KEY, ANTHROPIC_BASE_URL: url } };
}
