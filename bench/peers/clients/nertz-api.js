// Guests and tables, over HTTP.
const RULES = { preset: "night-one", countdown_s: 0 };

async function post(address, route, body, token) {
  const headers = {
    "Content-Type": "application/json",
    ...(token && { Authorization: `Bearer ${token}` }),
  };
  const request = { method: "POST", headers, body: JSON.stringify(body), redirect: "error" };
  const response = await fetch(`http://${address}${route}`, request);
  if (!response.ok) throw new Error(`POST ${route}: ${response.status} ${await response.text()}`);
  return response.json();
}

exports.newGuests = (address, count) =>
  Promise.all(
    Array.from({ length: count }, (_, index) =>
      post(address, "/api/guests", { name: `Seat ${index}` }),
    ),
  );

exports.newTable = async (address, { token }, settings) =>
  (await post(address, "/api/tables", { rules: RULES, ...settings }, token)).table;
