main = () => { return assert({ condition: false, message: "" }) }
